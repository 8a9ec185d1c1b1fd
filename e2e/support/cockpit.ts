import { once } from 'node:events';
import { basename, join } from 'node:path';
import xterm from '@xterm/headless';
import { expect, onTestFinished } from 'vitest';
import { Feed } from '../../renderer/features/terminals/feed';
import { registerWidthRules } from '../../shared/features/terminals/cell-widths';
import type { CockpitEvent } from '../../shared/protocol/events';
import { createSandbox, ROOT, type Sandbox } from './sandbox';
import { serve, type Served } from './serve';
import { cockpitSteps } from './steps';

export async function testSandbox() {
  const sandbox = await createSandbox();
  onTestFinished(({ task }) => {
    const name = `${basename(task.file.name, '.test.ts')}-${basename(sandbox.home)}`;
    if (task.result?.state === 'fail') sandbox.keep(join(ROOT, 'test-results', name));
    return sandbox.dispose();
  });
  return sandbox;
}

export const withoutTmux = (sandbox: Sandbox) => void (sandbox.env.WHEELHOUSE_TMUX = join(sandbox.home, 'no-tmux'));

/** A served cockpit in a sandbox of its own, with the steps that tests share. Both end with the test. */
export async function testCockpit(prepare?: (sandbox: Sandbox) => unknown) {
  const sandbox = await testSandbox();
  const project = sandbox.folder();
  await prepare?.(sandbox);
  let served = await serve(sandbox);
  onTestFinished(() => served.stop('SIGKILL'));
  const call: Served['call'] = (...args) => served.call(...args);

  const cockpit = {
    sandbox,
    project,
    ...cockpitSteps(call, project),
    served: () => served,
    kill: () => served.stop('SIGKILL'),
    reopen: async (through?: string[]) => void (served = await serve(sandbox, through)),
    read: async (session: string) => (await call('session.read', { session })).text,
    type: (session: string, text: string) => call('session.type', { session, text }),
    /** The items of a conversation, as `session transcript` exports them. */
    async transcript(session: string, thread?: string) {
      const { text } = await call('session.transcript', { session, thread, format: 'jsonl' });
      return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    },

    /** Starts a Node script as a custom ACP agent, and gives its session's id. */
    async startAcp(...args: string[]): Promise<string> {
      await call('profile.add', { name: 'odd', agent: 'acp', command: process.execPath, args });
      return cockpit.start('odd');
    },

    /** Passes on every event from now on. */
    async follow(onEvent: (event: CockpitEvent) => unknown) {
      served.client.listen((message) => message.type === 'event' && onEvent(message.event));
      await call('events.follow', { after: (await call('snapshot', {})).seq });
    },

    untilShown: (session: string, text: string | RegExp) => expect.poll(() => cockpit.read(session)).toMatch(text),

    /** Types a line as a person would, and presses Enter once it shows. */
    async enter(session: string, text: string) {
      await cockpit.until(session, { activity: 'idle' });
      await cockpit.type(session, `\x15\x1b[200~${text}\x1b[201~`);
      await cockpit.untilShown(session, new RegExp(`^[❯›]\\s${text}\\s*\\n(─|\\n)`, 'm'));
      await cockpit.type(session, '\r');
    },

    /** Codex ignores Shift+Tab while it starts its MCP servers or works, so a turn is seen through first. */
    async enterPlanMode(session: string) {
      await cockpit.converse(session, 'hello');
      await cockpit.untilShown(session, /Done\.(?![^]*esc to interrupt)[^]*Ask Codex/);
      await cockpit.type(session, '\x1b[Z');
      await cockpit.untilShown(session, /plan mode/i);
    },

    /** Starts a command from a shell in the user's own tmux, and waits until an agent is found there. */
    async inUserTmux(command: string, found: object = {}) {
      const pane = sandbox.userTmux(
        'new-session',
        '-d',
        '-P',
        '-F',
        '#{pane_id}',
        '-x',
        '110',
        '-y',
        '35',
        '-c',
        project,
      );
      sandbox.userTmux('send-keys', '-t', pane, command, 'Enter');
      await expect
        .poll(async () => (await call('session.discover', {})).find(({ paneId }) => paneId === pane))
        .toMatchObject(found);
      return pane;
    },

    /** Opens a view as the window does, into a headless xterm.js. */
    async view(sessionId: string, size = { cols: 80, rows: 24 }) {
      const { client } = served;
      const terminal = new xterm.Terminal({ ...size, scrollback: 10_000, allowProposedApi: true });
      registerWidthRules(terminal.unicode);
      const news = new EventTarget();
      const feed = new Feed(terminal as never, client, sessionId, size, news);
      const received = { bytes: 0 };
      client.listen((message) => {
        if ('bytes' in message && message.view === feed.name) received.bytes += message.bytes.length;
      });
      await once(news, 'screen');
      const lines = () => {
        const buffer = terminal.buffer.active;
        return Array.from({ length: buffer.length }, (_line, row) =>
          buffer.getLine(row)!.translateToString(true).trimEnd(),
        );
      };
      return { view: feed.name, feed, terminal, received, lines };
    },
  };
  return cockpit;
}

export type TestCockpit = Awaited<ReturnType<typeof testCockpit>>;

export { failsWith } from './steps';

/** Claude Code drops a key that comes just after its dialog opens, so this presses until the dialog has gone. */
export async function answerInTerminal(
  cockpit: TestCockpit,
  session: string,
  key: string,
  whileShown = 'Do you want to proceed?',
) {
  await cockpit.untilShown(session, whileShown);
  const press = async () => {
    const open = (await cockpit.read(session)).includes(whileShown);
    if (open) await cockpit.type(session, key);
    return open;
  };
  await expect.poll(press, { interval: 700 }).toBe(false);
}
