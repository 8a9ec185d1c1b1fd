import { expect } from 'vitest';
import { testCockpit } from './cockpit';
import { addPuppet, tokenOf } from './puppet';
import { repository } from './repository';
import { connectWith, puppetSteps, taskSteps } from './steps';

export { refusal } from './steps';

/** A served cockpit with a repository as its workspace, and the steps that tests of tasks share. */
export async function testTeam(prepare?: Parameters<typeof testCockpit>[0]) {
  const cockpit = await testCockpit(prepare);
  const { sandbox, call } = cockpit;
  const repo = repository(sandbox);
  await addPuppet(sandbox);
  const workspace = await call('workspace.add', { dir: repo.path });
  await call('workspace.configure', { workspace: workspace.id, profiles: ['puppet'] });
  const connect = (token: string) => connectWith(sandbox, token);

  async function puppetIn(id: string) {
    await expect.poll(() => tokenOf(sandbox, id)).toBeTruthy();
    const token = tokenOf(sandbox, id)!;
    return { ...puppetSteps(cockpit, id, await connect(token)), token };
  }

  return {
    ...cockpit,
    ...taskSteps(cockpit, repo.path),
    repo,
    workspace,
    connect,
    puppetIn,
    puppet: async (options = {}) => puppetIn(await cockpit.start('puppet', undefined, { cwd: repo.path, ...options })),
  };
}

export type Team = Awaited<ReturnType<typeof testTeam>>;
