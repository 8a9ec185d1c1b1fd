import { expect, test } from 'vitest';
import { Profile } from '../../../shared/features/agents/model';
import { dataFolder } from '../../foundation/files/data-folder';
import { fixedShell } from '../../foundation/shell/user-shell';
import { AgentRegistry, nameOf } from '.';

test('a stored profile keeps a name that a built-in agent has taken since', async () => {
  const profile = Profile.parse({ name: 'qwen', agent: 'acp', command: 'my-qwen' });
  const agents = new AgentRegistry(fixedShell({}), dataFolder({ WHEELHOUSE_HOME: '/nowhere' }), () => [profile]);
  expect(await agents.choose('qwen')).toEqual({ adapter: 'acp', profile });
  expect((await agents.choices()).filter((each) => nameOf(each) === 'qwen')).toHaveLength(1);
});
