import { chmodSync, existsSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { addPlugin, LOCKER, LOCKER_MANIFEST } from '../support/locker';

async function startLocker(manifest: object = LOCKER_MANIFEST) {
  const cockpit = await testCockpit((sandbox) => addPlugin(sandbox, 'locker.json', manifest));
  const session = await cockpit.start('lk');
  await cockpit.until(session, { agent: 'locker', identity: { outcome: 'verified' } });
  const id = (await cockpit.nativeId(session))!;
  let step = 0;
  const verify = () => cockpit.call('session.verify', { session });
  return {
    cockpit,
    session,
    id,
    folder: join(cockpit.sandbox.home, '.locker'),
    verify,
    /** Has the agent run a line, then verifies it. */
    async after(python: string) {
      await cockpit.type(session, `${python}; print("step", ${++step})\r`);
      await cockpit.untilShown(session, `step ${step}\n`);
      return verify();
    },
  };
}

const refused = (outcome: string, reason: string) => ({ outcome, reason: expect.stringContaining(reason) });

describe.runIf(process.platform === 'linux')('real processes holding real flocks', () => {
  test('one lock is verified, two are ambiguous, and another than the arguments name is a conflict', async () => {
    const { cockpit, session, id, verify, after } = await startLocker();
    expect(await verify()).toMatchObject({ outcome: 'verified', source: 'linux-flock-owner', nativeId: id });
    expect((await verify()).evidence.map(({ holds }) => holds)).toEqual(Array(7).fill(true));
    expect(await after('lock("other")')).toMatchObject({ outcome: 'ambiguous', candidates: [{}, {}] });
    expect(await after(`unlock("${id}")`)).toMatchObject(refused('conflict', id));

    const { id: turn } = await cockpit.send(session, 'open("written", "w")');
    await cockpit.untilTurn(turn, { state: 'queued', reason: expect.stringContaining('another conversation') });
    expect(await after('announce("other")')).toMatchObject({
      outcome: 'verified',
      nativeId: 'other',
      history: [{ nativeId: id }, { nativeId: 'other' }],
    });
    await cockpit.untilTurn(turn, { state: 'failed', sentAt: null });
    expect(existsSync(join(cockpit.project, 'written'))).toBe(false);
  });

  test('each missing piece of evidence leaves it unconfirmed', async () => {
    const { id, folder, verify, after } = await startLocker();
    const owner = join(folder, `${id}.owner.json`);
    const restored = async () => expect(await after(`lock("${id}")`)).toMatchObject({ outcome: 'verified' });

    expect(await after(`own("${id}", pid=1)`)).toMatchObject(refused('unconfirmed', 'names another process'));
    await after(`own("${id}")`);
    renameSync(owner, `${owner}.real`);
    symlinkSync(`${owner}.real`, owner);
    expect(await verify()).toMatchObject(refused('unconfirmed', 'regular file'));
    rmSync(owner);
    expect(await after(`own("${id}"); open(FOLDER + "/${id}.owner.json", "a").write(" " * 4096)`)).toMatchObject(
      refused('unconfirmed', '4 KB'),
    );
    await restored();

    expect(await after(`lock("${id}", fcntl.LOCK_SH)`)).toMatchObject(refused('unconfirmed', 'no exclusive lock'));
    await restored();
    // The lock that it holds is then on a file that no longer has that name.
    rmSync(join(folder, `${id}.lock`));
    writeFileSync(join(folder, `${id}.lock`), '');
    expect(await verify()).toMatchObject(refused('unconfirmed', 'no exclusive lock'));
    await restored();
    chmodSync(folder, 0o770);
    expect(await verify()).toMatchObject(refused('unconfirmed', 'Others can write'));
  });

  test('a process that has become another program, or lost the keyboard, has changed', async () => {
    const { cockpit, session, after, verify } = await startLocker();
    expect(
      await after('os.setpgid(0, 0); print("step", 1, "\\nasleep", flush=True); __import__("time").sleep(500)'),
    ).toMatchObject(refused('process_changed', 'keyboard'));

    const other = await cockpit.start('locker');
    await cockpit.until(other, { identity: { outcome: 'verified' } });
    await cockpit.type(other, 'os.execvp("cat", ["cat"])\r');
    await expect
      .poll(() => cockpit.call('session.verify', { session: other }))
      .toMatchObject(refused('process_changed', 'arguments have changed'));
    await cockpit.call('session.stop', { session });
    expect(await verify()).toMatchObject(refused('unavailable', 'not running'));
  });

  test('it is found behind a wrapper, and an agent that it starts never takes its binding', async () => {
    const wrapper = ['sh', '-c', 'python3 "$@"; exit', 'sh', LOCKER, '--id', '{id}'];
    const { id, folder, after } = await startLocker({ ...LOCKER_MANIFEST, launch: wrapper });
    await after(
      `child = subprocess.Popen(["python3", "${LOCKER}", "--id", "nested"], stdin=subprocess.PIPE, stdout=subprocess.PIPE); child.stdout.read(7)`,
    );
    expect(existsSync(join(folder, 'nested.owner.json'))).toBe(true);
    expect(await after(`unlock("${id}")`)).toMatchObject({ outcome: 'unconfirmed', nativeId: id });
  });

  test('a plugin in the user’s tmux is adopted; an agent that cannot be confirmed blocks a resume', async () => {
    const { cockpit, session, id } = await startLocker();
    await cockpit.call('session.stop', { session });
    const pane = await cockpit.inUserTmux(`python3 ${LOCKER} --id theirs`, {
      agent: 'locker',
      identity: { nativeId: 'theirs' },
    });
    const adopted = (await cockpit.call('session.adopt', { pane })).id;
    await cockpit.send(adopted, 'unlock("theirs")');
    await expect
      .poll(() => cockpit.call('session.verify', { session: adopted }))
      .toMatchObject({ outcome: 'unconfirmed' });

    const blocked = {
      code: 'RESUME_BLOCKED',
      details: { blockers: [{ sessionId: adopted, text: expect.stringContaining('cannot be confirmed') }] },
    };
    await expect(cockpit.call('session.resume', { session })).rejects.toMatchObject(blocked);
    await cockpit.call('session.stop', { session: adopted });
    const resumes = await Promise.allSettled([1, 2].map(() => cockpit.call('session.resume', { session })));
    expect(resumes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
    await cockpit.until(session, { identity: { outcome: 'verified', nativeId: id } });
  });

  test('with no receipt a turn is uncertain, and is not written again after a restart', async () => {
    const { cockpit, session } = await startLocker();
    const { id } = await cockpit.send(session, 'open("log", "a").write("once")');
    await expect.poll(() => existsSync(join(cockpit.project, 'log'))).toBe(true);
    expect(await cockpit.call('turn.wait', { turn: id })).toMatchObject({ state: 'uncertain' });
    await cockpit.kill();
    await cockpit.reopen();
    await cockpit.send(session, 'print("the", "next")');
    await cockpit.untilShown(session, 'the next');
    expect((await cockpit.read(session)).match(/once/g)).toHaveLength(1);
    expect(await cockpit.call('turn.close', { turn: id })).toMatchObject({ state: 'closed' });
  });
});

test('an agent with no record of its own is known by its arguments', async () => {
  const { id, verify } = await startLocker({ ...LOCKER_MANIFEST, identity: { source: 'arguments' } });
  expect(await verify()).toMatchObject({ outcome: 'verified', source: 'arguments', nativeId: id });
});
