import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { pidOf } from '../support/processes';
import { readIfThere } from '../support/sandbox';
import { write } from '../support/scripted-model';

const addFile = (path: string, line: string) => ({
  tool: 'exec_command',
  input: { cmd: `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch\nEOF` },
});

async function askedToWrite(agent: string, before?: string) {
  const cockpit = await testCockpit();
  const path = join(cockpit.project, 'util.js');
  if (before) writeFileSync(path, before);
  cockpit.sandbox.model.script('write it', [agent === 'codex' ? addFile('util.js', 'mine') : write(path, 'mine\n')]);
  const session = await cockpit.start(agent, 'write it');
  const [card] = await cockpit.pending();
  return { cockpit, session, path, card: card! };
}

const untilCard = (cockpit: TestCockpit, id: string, diff: string[]) =>
  cockpit.untilSettled(id, { state: 'pending', detail: { files: [{ change: 'edit', diff }] } });

test.each(['claude', 'codex', 'gemini', 'opencode'])(
  '%s: a card to create a file follows the file, and only what it now shows can be allowed',
  async (agent) => {
    const { cockpit, path, card } = await askedToWrite(agent);
    expect(card.summary).toBe('Create util.js');
    writeFileSync(path, 'theirs\n');
    await expect(cockpit.allow(card)).rejects.toMatchObject({ code: 'FINGERPRINT_MISMATCH' });
    expect(await cockpit.pending()).toMatchObject([{ id: card.id, summary: 'Edit util.js' }]);

    appendFileSync(path, 'more\n');
    await untilCard(cockpit, card.id, ['@@ -1,2 +1,1 @@', '-theirs', '-more', '+mine']);
    const shown = await cockpit.approval(card.id);
    expect(shown.hints).toEqual(['A file has changed since the agent asked']);
    expect(readIfThere(path)).toBe('theirs\nmore\n');
    await cockpit.allow(shown);
    await cockpit.untilSettled(card.id, { state: 'delivered', detail: shown.detail });
  },
);

test('a card to replace a file shows what was added to it meanwhile, also while the app was closed', async () => {
  const { cockpit, path, card } = await askedToWrite('opencode', 'old\n');
  await cockpit.kill();
  appendFileSync(path, 'added\n');
  await cockpit.reopen();
  await expect(cockpit.allow(card)).rejects.toMatchObject({ code: 'FINGERPRINT_MISMATCH' });
  await expect.poll(async () => (await cockpit.approval(card.id)).fingerprint).not.toBe(card.fingerprint);
  await untilCard(cockpit, card.id, ['@@ -1,2 +1,1 @@', '-old', '-added', '+mine']);
});

test('an Allow that had not reached the agent when its file changed is asked for again', async () => {
  const { cockpit, session, path, card } = await askedToWrite('claude');
  const hook = await pidOf(cockpit, session, 'hook.mjs');
  process.kill(hook, 'SIGSTOP');
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.allow(card);

  writeFileSync(path, 'theirs\n');
  process.kill(hook, 'SIGCONT');
  await untilCard(cockpit, card.id, ['@@ -1,1 +1,1 @@', '-theirs', '+mine']);
  expect(readIfThere(path)).toBe('theirs\n');
});
