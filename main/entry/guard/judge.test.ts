import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { GuardSettings } from '../../agents/limits';
import { refusalOf } from './judge';

async function allows(settings: object, tool_name: string, command?: string) {
  const hook = { hook_event_name: 'PreToolUse', cwd: tmpdir(), tool_name, tool_input: { command } };
  return (await refusalOf(GuardSettings.parse({ maxTurns: null, ...settings }), hook)) === null;
}

test.each([
  ['Read', 'Read', true],
  ['Read', 'ReadMcpResourceTool', false],
  ['mcp__notes', 'mcp__notes__save', true],
  ['mcp__notes', 'mcp__notes2__save', false],
  ['mcp__notes__get', 'mcp__notes__get__and_delete', false],
  ['mcp__', 'mcp__notes__save', false],
])('%s in the list, a call of %s: %s', async (listed, tool, isAllowed) => {
  expect(await allows({ tools: [listed] }, tool)).toBe(isAllowed);
});

test('a shell stands in for Read only where the agent has no other, and only to read', async () => {
  const settings = { tools: ['Read'], readsByShell: true };
  const commands = ['git diff | head', 'sed -n 1,9p a', 'sed -i s/a/b/ a', 'cat a > b', 'cat $(rm a)', 'npm test'];
  const verdicts = await Promise.all(commands.map((command) => allows(settings, 'Bash', command)));
  expect(verdicts).toEqual([true, true, false, false, false, false]);
  expect(await allows({ tools: ['Read'] }, 'Bash', 'cat a')).toBe(false);
});
