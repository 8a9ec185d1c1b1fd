// The main job with old agents. It runs only when TEST_OLD_AGENTS names the `node_modules` that they were installed in:
// npm install oldest-claude@npm:@anthropic-ai/claude-code-linux-x64@VERSION oldest-codex@npm:@openai/codex@VERSION
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const MODULES = process.env.TEST_OLD_AGENTS ?? '/nowhere';

for (const [agent, program] of [
  ['claude', join(MODULES, 'oldest-claude/claude')],
  ['codex', join(MODULES, 'oldest-codex/bin/codex.js')],
])
  test.runIf(existsSync(program))(
    `the oldest ${agent} is verified, keeps a card through a kill, and resumes`,
    async () => {
      const cockpit = await testCockpit(({ home }) => {
        rmSync(join(home, 'tools', agent));
        symlinkSync(program, join(home, 'tools', agent));
      });
      cockpit.sandbox.model.script('make the file', [bash('echo ran >> made')]);
      const session = await cockpit.start(agent);
      const turn = await cockpit.send(session, 'make the file');
      const [request] = await cockpit.pending();
      await cockpit.kill();
      await cockpit.reopen();
      await cockpit.allow(request);
      await cockpit.untilTurn(turn.id, { state: 'completed' });
      await cockpit.untilSettled(request.id, { state: 'delivered' });
      expect(readIfThere(cockpit.project, 'made')).toBe('ran\n');

      const nativeId = await cockpit.nativeId(session);
      await cockpit.call('session.stop', { session });
      await cockpit.call('session.resume', { session });
      expect(await cockpit.converse(session, 'hello')).toMatchObject({ state: 'completed' });
      expect(await cockpit.show(session)).toMatchObject({ identity: { outcome: 'verified', nativeId } });
    },
  );
