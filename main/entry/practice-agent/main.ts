// The practice agent itself: the program that runs in the terminal.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { WriteStream } from 'node:tty';
import { parseArgs } from 'node:util';
import { revealInvisible } from '../../../shared/lib/text';
import { Hooks, type HookDecision } from '../../agents/hooks/client';
import { callToRepeat } from '../../agents/parked-answer';
import { platform } from '../../platform/platform';
import { LineEditor, type Line } from './line-editor';

const stdio = platform.shell.terminalStreams();
const output = new WriteStream(stdio[1]);
const paint = (code: number, text: string): string => `\x1b[${code}m${text}\x1b[m`;
const say = (text = ''): void => void output.write(`${text.replaceAll('\n', '\r\n')}\r\n`);
const MESSAGE_PROMPT = `${paint(36, '❯')} `;
const QUESTION_PROMPT = `${paint(33, 'Run it?')} Answer in the inbox, or type y or n and Enter: `;

const { values: options } = parseArgs({
  allowPositionals: true,
  options: {
    'session-id': { type: 'string', default: randomUUID() },
    launcher: { type: 'string', default: 'wheelhouse' },
    mode: { type: 'string', default: 'ask' },
  },
});
// The launcher set it to run this program; the operator's commands must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;

const hooks = new Hooks(options.launcher, {
  session_id: options['session-id'],
  cwd: process.cwd(),
  permission_mode: options.mode,
});

/** Its own account of what it heard and ran, in the file that PRACTICE_LOG names. */
function note(did: 'heard' | 'ran', text: string): void {
  const { PRACTICE_LOG: file, WHEELHOUSE_SESSION_ID: session } = process.env;
  if (file) appendFileSync(file, `${JSON.stringify({ session, did, text })}\n`);
}

let interrupted = false;
/** Takes the next line; null stands for Ctrl-C. */
let onLine: ((line: Line | null) => void) | null = null;
const editor = new LineEditor(output, {
  line: (line) => onLine?.(line),
  interrupt: () => {
    interrupted = true;
    onLine?.(null);
  },
  end: () => quit(),
});

function quit(): never {
  editor.release();
  process.exit(0);
}

function readMessage(): Promise<Line | null> {
  editor.ask(MESSAGE_PROMPT);
  return new Promise((resolve) => (onLine = resolve));
}

function askInTerminal(answer: (decision: HookDecision) => void): void {
  editor.ask(QUESTION_PROMPT);
  onLine = (line) => {
    // A pasted message must never pass for an answer.
    const text = line?.pasted ? '' : (line?.text.trim() ?? 'n');
    if (/^y(es)?$/i.test(text)) answer({ behavior: 'allow' });
    else if (/^no?$/i.test(text)) answer({ behavior: 'deny' });
    else editor.ask(QUESTION_PROMPT);
  };
}

/** Asks in the cockpit and in the terminal at once. The first answer wins. */
async function askPermission(command: string): Promise<HookDecision> {
  const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: randomUUID() };
  const cancel = new AbortController();
  const [decision, answeredBy] = await new Promise<[HookDecision, 'hook' | 'terminal']>((resolve) => {
    askInTerminal((answer) => resolve([answer, 'terminal']));
    void hooks
      .ask({ hook_event_name: 'PermissionRequest', ...call }, cancel.signal)
      .then((answer) => answer && resolve([answer, 'hook']));
  });
  onLine = null;
  cancel.abort();
  if (answeredBy === 'hook') say();
  hooks.report({ hook_event_name: 'PermissionResult', ...call, behavior: decision.behavior, answered_by: answeredBy });
  return decision;
}

async function runCommand(command: string): Promise<string> {
  note('ran', command);
  editor.release();
  try {
    const [code, signal] = (await once(spawn(command, { shell: true, stdio }), 'exit')) as unknown[];
    // The command's end can be heard before our own copy of the signal.
    interrupted ||= signal === 'SIGINT';
    return code === 0 ? '✓ Done' : `✗ Ended with ${String(signal ?? code)}`;
  } catch (error) {
    return `✗ ${(error as Error).message}`;
  }
}

async function takeTurn(prompt: string): Promise<void> {
  const repeated = callToRepeat(prompt);
  const command = repeated ?? prompt;
  if (repeated === undefined) note('heard', prompt);
  interrupted = false;
  hooks.report({ hook_event_name: 'UserPromptSubmit', prompt });
  const { behavior, message, updatedInput }: HookDecision =
    repeated === null
      ? { behavior: 'deny' }
      : options.mode === 'auto'
        ? { behavior: 'allow' }
        : await askPermission(command);
  if (updatedInput) say(paint(2, `Edited to: ${revealInvisible(updatedInput.command)}`));
  const report =
    behavior === 'allow'
      ? await runCommand(updatedInput?.command ?? command)
      : `✗ Denied${message ? `: ${revealInvisible(message)}` : ''}`;
  say(`${paint(report.startsWith('✓') ? 32 : 31, report)}\n`);
  hooks.report({ hook_event_name: 'Stop', last_assistant_message: report, interrupted });
}

// Ctrl-C ends the running command, not the agent.
process.on('SIGINT', () => (interrupted = true));
say(paint(1, 'Practice agent'));
say('I have no model. Each message is a shell command: I ask for permission, then really run it.');
say(paint(2, 'Try: echo hello > hello.txt     Ctrl-D quits.\n'));
hooks.report({ hook_event_name: 'SessionStart' });
for (;;) {
  const command = (await readMessage())?.text.trim();
  if (command === 'exit') quit();
  if (command) await takeTurn(command);
}
