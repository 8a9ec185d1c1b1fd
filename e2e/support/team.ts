import { expect, onTestFinished } from 'vitest';
import { connectToCockpit } from '../../main/foundation/api/connect';
import { dataFolder } from '../../main/foundation/files/data-folder';
import type { CommandName } from '../../shared/protocol/commands';
import { testCockpit } from './cockpit';
import { addPuppet, tokenOf } from './puppet';
import { repository } from './repository';

export const refusal = (code: string, message = '') => ({ code, message: expect.stringContaining(message) });

/** A cockpit with a repository as its workspace, and the steps that tests of tasks share. */
export async function testTeam() {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const repo = repository(sandbox);
  await addPuppet(sandbox);
  const workspace = await call('workspace.add', { dir: repo.path });
  await call('workspace.configure', { workspace: workspace.id, profiles: ['puppet'] });

  async function connect(token: string) {
    const { client, close } = await connectToCockpit(dataFolder(sandbox.env), token);
    onTestFinished(close);
    return client;
  }

  async function puppetIn(id: string) {
    await expect.poll(() => tokenOf(sandbox, id)).toBeTruthy();
    const token = tokenOf(sandbox, id)!;
    const client = await connect(token);
    return {
      id,
      token,
      call: client.call.bind(client),
      complete: (task: string, more = {}) =>
        client.call('task.report', { task, state: 'complete', summary: 'Done', evidence: ['It ran'], ...more }),
      /** The next message that reaches it, whose turn this ends. */
      async hear() {
        const pending = async () => (await call('approval.list', {})).find(({ sessionId }) => sessionId === id);
        await expect.poll(pending).toBeDefined();
        const request = (await pending())!;
        await cockpit.deny(request);
        return (request.detail as { command: string }).command;
      },
    };
  }

  const task = (id: string) => call('task.show', { task: id });
  return {
    ...cockpit,
    repo,
    workspace,
    connect,
    puppetIn,
    task,
    puppet: async (options = {}) => puppetIn(await cockpit.start('puppet', undefined, { cwd: repo.path, ...options })),
    create: (fields = {}) => call('task.create', { cwd: repo.path, title: 'A task', spec: 'Do it', ...fields }),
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

export type Team = Awaited<ReturnType<typeof testTeam>>;
