import { randomBytes } from 'node:crypto';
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

/** Lines of about that many bytes in all, which are random and so hardly compress. */
export const sourceText = (bytes: number) =>
  `${randomBytes(Math.ceil(bytes * 0.74))
    .toString('base64')
    .replace(/.{75}/g, '$&\n')}\n`;
