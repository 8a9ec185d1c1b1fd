import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { canRun, withAgent } from '../support/more-agents';
import { DUMMY_KEY } from '../support/sandbox';

test('each agent’s own status tells a missing login from a key, another provider and no answer', async () => {
  const { sandbox, call } = await testCockpit((sandbox) => canRun('pi') && withAgent('pi')(sandbox));
  function folderWith(name: string, file: string, content: string) {
    mkdirSync(join(sandbox.home, name));
    writeFileSync(join(sandbox.home, name, file), content, { mode: 0o755 });
    return join(sandbox.home, name);
  }
  const empty = (name: string) => folderWith(name, 'empty', '');
  const env = ['ANTHROPIC_BASE_URL=', 'ANTHROPIC_API_KEY='];
  const helper = '{"apiKeyHelper":"echo key"}';
  const stub = (name: string, script: string) => join(folderWith(name, 'claude', `#!/bin/sh\n${script}`), 'claude');
  const cases: [agent: string, profile: object, state: string][] = [
    ['claude', { env }, 'logged-out'],
    ['claude', { env: ['ANTHROPIC_BASE_URL='] }, 'fine'],
    ['claude', { env: ['ANTHROPIC_API_KEY='] }, 'fine'],
    ['claude', { env: [...env, 'CLAUDE_CODE_USE_BEDROCK=1'] }, 'fine'],
    ['claude', { env, args: ['--settings', helper] }, 'fine'],
    ['claude', { env, configHome: folderWith('helped', 'settings.json', helper) }, 'fine'],
    ['claude', { env, command: stub('broken', 'exit 1') }, 'unknown'],
    ['claude', { env, command: stub('old', 'echo "2.0.1 (Claude Code)"') }, 'too-old'],
    ['codex', {}, 'fine'],
    ['codex', { configHome: empty('codex') }, 'logged-out'],
    ['codex', { configHome: folderWith('keyed', 'auth.json', JSON.stringify({ OPENAI_API_KEY: DUMMY_KEY })) }, 'fine'],
    ['codex', { configHome: empty('local'), args: ['--oss'] }, 'fine'],
    ['codex', { configHome: folderWith('unreadable', 'config.toml', '= =') }, 'unknown'],
    ['pi', { env }, 'fine'],
    ['pi', { env: [...env, 'GEMINI_API_KEY='], configHome: empty('pi') }, 'logged-out'],
  ];
  for (const [agent, profile, state] of cases.filter(([each]) => canRun(each))) {
    await call('profile.add', { name: 'mine', agent, ...profile });
    const [{ health }] = await call('agent.check', { name: 'mine' });
    expect({ agent, profile, state: health?.state }).toEqual({ agent, profile, state });
  }
});
