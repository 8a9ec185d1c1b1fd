import type { Sandbox } from './sandbox';

/** Starts an agent that asks before acting, in the default folder. */
export const start = (sandbox: Sandbox, agent: string, prompt: string, ...flags: string[]) =>
  sandbox.cli(
    ...['session', 'new', `--agent=${agent}`, `--cwd=${sandbox.folder()}`, '--mode=ask', `--prompt=${prompt}`],
    ...flags,
  );

/** Claude Code's question, with the options Red, Blue and Green. */
export const question = (text: string, multiSelect = false) => ({
  tool: 'AskUserQuestion',
  input: {
    questions: [
      {
        question: text,
        multiSelect,
        header: 'Pick',
        options: ['Red', 'Blue', 'Green'].map((label) => ({ label, description: 'A colour' })),
      },
    ],
  },
});
