// The steps that need only a connection, and so serve both a served cockpit and one in the test's process.
import { expect, onTestFinished } from 'vitest';
import { connectToCockpit } from '../../main/foundation/api/connect';
import { dataFolder } from '../../main/foundation/files/data-folder';
import type { Client } from '../../shared/protocol/client';
import type { CommandName } from '../../shared/protocol/commands';
import type { Sandbox } from './sandbox';

type Exact = { id: string; fingerprint: string };

/** What a refused call rejects with. */
export const refusal = (code: string, message = '') => ({ code, message: expect.stringContaining(message) });

/** What a refused command line prints. */
export const failsWith = (code: string, message = '') => ({ error: refusal(code, message) });

/** Connects with the token of an agent or an integration, until the test ends. */
export async function connectWith({ env }: Pick<Sandbox, 'env'>, token: string) {
  const { client, close } = await connectToCockpit(dataFolder(env), token);
  onTestFinished(close);
  return client;
}

export function cockpitSteps(call: Client['call'], project: string) {
  const steps = {
    call,
    show: (session: string) => call('session.show', { session }),
    approval: (id: string) => call('approval.show', { id }),
    allow: ({ id, fingerprint }: Exact, extras = {}) => call('approval.allow', { id, fingerprint, ...extras }),
    deny: ({ id, fingerprint }: Exact, extras = {}) => call('approval.deny', { id, fingerprint, ...extras }),

    /** Starts a session that asks before acting, and gives its id. */
    start: async (agent: string, prompt?: string, options = {}) =>
      (await call('session.new', { agent, cwd: project, mode: 'ask', prompt, ...options })).id,

    /** Waits until exactly this many requests are pending. */
    async pending(count = 1) {
      await expect.poll(() => call('approval.list', {})).toHaveLength(count);
      return call('approval.list', {});
    },
    until: (session: string, fields: object) => expect.poll(() => steps.show(session)).toMatchObject(fields),
    untilSettled: (id: string, fields: object) => expect.poll(() => steps.approval(id)).toMatchObject(fields),
    untilRun: (run: string, fields: object) => expect.poll(() => call('run.show', { run })).toMatchObject(fields),

    send: (session: string, text: string, options = {}) => call('send', { session, text, ...options }),
    turn: (turn: string) => call('turn.show', { turn }),
    untilTurn: (turn: string, fields: object) => expect.poll(() => steps.turn(turn)).toMatchObject(fields),
    /** Sends a message and waits for what comes of it. */
    converse: async (session: string, text: string) =>
      call('turn.wait', { turn: (await steps.send(session, text)).id, timeout: 90 }),
    nativeId: async (session: string) => (await steps.show(session)).identity.nativeId,
  };
  return steps;
}

type Steps = ReturnType<typeof cockpitSteps>;

/** The operator's steps with the tasks of the workspace at `cwd`. */
export function taskSteps({ call }: Pick<Steps, 'call'>, cwd: string) {
  const task = (id: string) => call('task.show', { task: id });
  return {
    task,
    create: (fields = {}) => call('task.create', { cwd, title: 'A task', spec: 'Do it', ...fields }),
    untilTask: (id: string, fields: object) => expect.poll(() => task(id)).toMatchObject(fields),
    /** A control verb of the operator's, at the task's present revision. */
    async steer(verb: string, id: string, fields = {}) {
      await call(`task.${verb}` as CommandName, { task: id, revision: (await task(id)).revision, ...fields });
      return task(id);
    },
    async accept(id: string) {
      const { revision, result } = await task(id);
      return call('task.accept', { task: id, revision, result: result!.id, commit: result!.commit ?? undefined });
    },
  };
}

/** A session that the test speaks for, over `client`. Its agent asks to run each message that it gets. */
export function puppetSteps({ call, deny }: Pick<Steps, 'call' | 'deny'>, id: string, client: Client) {
  return {
    id,
    call: client.call.bind(client),
    complete: (task: string, more = {}) =>
      client.call('task.report', { task, state: 'complete', summary: 'Done', evidence: ['It ran'], ...more }),
    /** The next message that reaches it, whose turn this ends. */
    async hear() {
      const pending = async () => (await call('approval.list', {})).find(({ sessionId }) => sessionId === id);
      await expect.poll(pending).toBeDefined();
      const request = (await pending())!;
      await deny(request);
      return ((await call('approval.show', { id: request.id })).detail as { command: string }).command;
    },
  };
}
