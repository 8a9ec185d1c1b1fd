import { repository } from '../../support/repository';
import { puppetSteps, taskSteps } from '../../support/steps';
import { testCockpit } from './cockpit';

/** A cockpit with a real repository as its workspace, where the stand-in agent is granted as the profile `puppet`. */
export async function testTeam() {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const repo = repository(sandbox);
  await call('profile.add', { name: 'puppet', agent: 'stand-in', notes: 'Does as it is told' });
  const workspace = await call('workspace.add', { dir: repo.path });
  await call('workspace.configure', { workspace: workspace.id, profiles: ['puppet'] });

  async function puppetIn(id: string) {
    const { token, agent } = await cockpit.terminalOf(id);
    return { ...puppetSteps(cockpit, id, await cockpit.connect(token)), agent };
  }

  return {
    ...cockpit,
    ...taskSteps(cockpit, repo.path),
    repo,
    workspace,
    puppetIn,
    puppet: async (options = {}) => puppetIn(await cockpit.start('puppet', undefined, { cwd: repo.path, ...options })),
  };
}

export type Team = Awaited<ReturnType<typeof testTeam>>;
