import { once } from 'node:events';
import { basename, join } from 'node:path';
import xterm from '@xterm/headless';
import { expect, onTestFinished } from 'vitest';
import { Feed } from '../../renderer/features/terminals/feed';
import { registerWidthRules } from '../../shared/features/terminals/cell-widths';
import type { CockpitEvent } from '../../shared/protocol/events';
import { createSandbox, ROOT, type Sandbox } from './sandbox';
import { serve, type Served } from './serve';

type Exact = { id: string; fingerprint: string };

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
    call,
    served: () => served,
    kill: () => served.stop('SIGKILL'),
    reopen: async () => void (served = await serve(sandbox)),
    show: (session: string) => call('session.show', { session }),
    read: async (session: string) => (await call('session.read', { session })).text,
    type: (session: string, text: string) => call('session.type', { session, text }),
    approval: (id: string) => call('approval.show', { id }),
    allow: ({ id, fingerprint }: Exact, extras = {}) => call('approval.allow', { id, fingerprint, ...extras }),
    deny: ({ id, fingerprint }: Exact, extras = {}) => call('approval.deny', { id, fingerprint, ...extras }),

    /** Starts a session that asks before acting, and gives its id. */
    start: async (agent: string, prompt?: string, options = {}) =>
      (await call('session.new', { agent, cwd: project, mode: 'ask', prompt, ...options })).id,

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

    /** Waits until exactly this many requests are pending. */
    async pending(count = 1) {
      await expect.poll(() => call('approval.list', {})).toHaveLength(count);
      return call('approval.list', {});
    },
    until: (session: string, fields: object) => expect.poll(() => cockpit.show(session)).toMatchObject(fields),
    untilSettled: (id: string, fields: object) => expect.poll(() => cockpit.approval(id)).toMatchObject(fields),
    untilShown: (session: string, text: string | RegExp) => expect.poll(() => cockpit.read(session)).toMatch(text),

    send: (session: string, text: string, options = {}) => call('send', { session, text, ...options }),
    turn: (turn: string) => call('turn.show', { turn }),
    untilTurn: (turn: string, fields: object) => expect.poll(() => cockpit.turn(turn)).toMatchObject(fields),
    /** Sends a message and waits for what comes of it. */
    converse: async (session: string, text: string) =>
      call('turn.wait', { turn: (await cockpit.send(session, text)).id, timeout: 90 }),
    nativeId: async (session: string) => (await cockpit.show(session)).identity.nativeId,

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

export const failsWith = (code: string, message = '') => ({
  error: { code, message: expect.stringContaining(message) },
});
