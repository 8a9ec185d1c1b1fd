import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Approval } from '../../shared/features/approvals/model';
import type { Session } from '../../shared/features/sessions/model';
import { attachTo } from '../support/attach';
import { testCockpit } from '../support/cockpit';
import { HAS_RELEASE, serveRelease } from '../support/release';
import { readIfThere, type Sandbox } from '../support/sandbox';
import { bash, write } from '../support/scripted-model';

const AGENTS = ['claude', 'codex', 'gemini'];

/** What the release had when it was stopped: a shell, and each agent with a card. */
async function leftByRelease(sandbox: Sandbox) {
  const { cli, stop } = await serveRelease(sandbox);
  const project = sandbox.folder();
  const start = (agent: string, prompt: string) =>
    cli('session', 'new', `--agent=${agent}`, `--cwd=${project}`, '--mode=ask', `--prompt=${prompt}`);
  await start('shell', 'echo before-$((6 * 7))');
  for (const [index, agent] of AGENTS.entries()) {
    const edit = [write(join(project, 'edited.txt'), 'hello\n')];
    const first = agent === 'claude' ? [edit] : [];
    sandbox.model.script(`job of ${agent}`, ...first, [bash(`mkdir by-${agent}`)], [`${agent} is done`]);
    await start(agent, `job of ${agent}`);
    await expect.poll(() => cli('approval', 'list'), { interval: 1_000 }).toHaveLength(index + 1);
  }
  const sessions: Session[] = await cli('session', 'list');
  const cards: Approval[] = await cli('approval', 'list');
  await stop();
  return { sessions: Object.fromEntries(sessions.map((each) => [each.agent, each])), cards };
}

async function attachAndType(sandbox: Sandbox, session: string) {
  const { terminal, shown, exited } = attachTo(sandbox, session, { name: 'xterm' });
  await expect.poll(shown).toContain('before-42');
  terminal.write('echo attached-$((6 * 7))\r');
  await expect.poll(shown).toContain('attached-42');
  terminal.write('\x02d');
  await exited;
}

test.skipIf(!HAS_RELEASE)('agents that the last release left running keep their terminals and cards', async () => {
  let before!: Awaited<ReturnType<typeof leftByRelease>>;
  const cockpit = await testCockpit(async (sandbox) => {
    before = await leftByRelease(sandbox);
    // No cockpit has upgraded the store yet.
    await attachAndType(sandbox, 'shell');
  });
  const { call, project, sandbox } = cockpit;
  const { sessions, cards } = before;
  expect(existsSync(join(sandbox.data, 'wheelhouse.db.before-migration-8'))).toBe(true);

  for (const { id, pane } of Object.values(sessions))
    expect(await cockpit.show(id)).toMatchObject({ process: 'live', pane });
  expect(await cockpit.read(sessions.shell!.id)).toMatch(/before-42[^]*attached-42/);
  await cockpit.type(sessions.shell!.id, 'echo after-$((6 * 7))\r');
  await cockpit.untilShown(sessions.shell!.id, 'after-42');
  for (const agent of ['claude', 'codex']) expect(await cockpit.read(sessions[agent]!.id)).toContain(`job of ${agent}`);
  expect((await call('session.transcript', { session: sessions.gemini!.id })).text).toContain('job of gemini');
  for (const { id, identity } of AGENTS.map((agent) => sessions[agent]!))
    expect(await call('session.verify', { session: id })).toMatchObject({
      outcome: 'verified',
      nativeId: identity.nativeId,
    });

  // The release's fingerprint of an edit did not cover its files, so that one is new. Nothing else about the card is.
  const [edit, ...commands] = cards;
  await expect.poll(async () => (await cockpit.approval(edit!.id)).fingerprint).not.toBe(edit!.fingerprint);
  const pending = await call('approval.list', {});
  expect(pending).toMatchObject([{ ...edit, fingerprint: expect.any(String) }, ...commands]);
  for (const card of pending) await cockpit.allow(card);
  for (const { id } of pending) await cockpit.untilSettled(id, { state: 'delivered' });
  // The hook that the release gave Claude Code still brings its requests.
  await cockpit.allow((await cockpit.pending())[0]!);

  for (const agent of AGENTS) {
    const session = sessions[agent]!.id;
    await expect
      .poll(() => call('turn.list', { session }))
      .toMatchObject([{ state: 'completed', result: { message: `${agent} is done` } }]);
    expect(existsSync(join(project, `by-${agent}`))).toBe(true);
    expect(await cockpit.converse(session, 'one more')).toMatchObject({ state: 'completed' });
  }
  expect(readIfThere(project, 'edited.txt')).toBe('hello\n');
  expect(await call('search', { text: 'mkdir by-codex' })).toContainEqual(
    expect.objectContaining({ kind: 'approval', sessionId: sessions.codex!.id }),
  );
  expect(await call('approval.history', { search: 'allowed by-gemini' })).toHaveLength(1);
});
