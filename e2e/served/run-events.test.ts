import { expect, test } from 'vitest';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { addReckless, CALLS, recklessCockpit } from '../support/reckless';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const linesOf = async ({ call }: TestCockpit, run: string) =>
  (await call('run.events', { run })).events.map(({ kind, text }) => `${kind} ${text}`.trim());

test.each(['claude', 'codex'] as const)(
  'the events of a run of %s have its calls, and those that a cancel or a reboot cut off are of unknown effect',
  async (agent) => {
    const cockpit = await recklessCockpit();
    const { sandbox, project: cwd, call } = cockpit;
    const { run: shell, save, delegate } = CALLS[agent];
    await addReckless(cockpit, agent);
    const submit = async (prompt: string) => (await call('run.submit', { agent: 'reckless', cwd, prompt })).id;
    const untilLine = (run: string, line: string) => expect.poll(() => linesOf(cockpit, run)).toContain(line);

    sandbox.model.script('Publish it', [save('notes', 'draft')], delegate('Build it'), [save('diary', 'hang')]);
    sandbox.model.script('Build it', [shell('touch building; sleep 1000')]);
    const run = await submit('Publish it');
    await untilLine(run, 'call_started diary: save {"text":"hang"}');
    await expect.poll(() => [readIfThere(cwd, 'diary'), readIfThere(cwd, 'building')]).toEqual(['hang', '']);
    const before = await call('run.events', { run });
    const { result, sessionId } = await call('run.cancel', { run });
    const cutOff = ['diary: save {"text":"hang"}', '(subagent) execute: touch building; sleep 1000'];
    expect(result!.unknownEffects.toSorted()).toEqual(cutOff.toSorted());
    const lines = await linesOf(cockpit, run);
    expect(lines).toEqual(
      expect.arrayContaining([
        'call_done notes: save {"text":"draft"}',
        ...cutOff.map((each) => `call_effect_unknown ${each}`),
      ]),
    );
    expect(lines.at(-1)).toBe('cancelled The run was cancelled');
    const rest = await call('run.events', { run, after: before.cursor });
    expect([...before.events, ...rest.events]).toEqual((await call('run.events', { run })).events);
    expect((await sandbox.run(['run', 'show', run])).stdout).toMatch(/of unknown effect[^]*diary: save/);

    await call('session.delete', { session: sessionId! });
    expect(JSON.stringify([await call('run.show', { run }), await linesOf(cockpit, run)])).not.toMatch(/save|sleep/);

    sandbox.model.script('Deploy it', [shell('echo first')], [shell('sleep 1000')]);
    const lost = await submit('Deploy it');
    await untilLine(lost, 'call_started execute: sleep 1000');
    await cockpit.kill();
    sandbox.tmux('kill-server');
    await cockpit.reopen();
    expect(await call('run.wait', { run: lost })).toMatchObject({
      state: 'interrupted',
      result: { unknownEffects: ['execute: sleep 1000'] },
    });
    expect((await linesOf(cockpit, lost)).slice(2, -1)).toEqual([
      'call_started execute: echo first',
      'call_done execute: echo first',
      'call_started execute: sleep 1000',
      'call_effect_unknown execute: sleep 1000',
    ]);
  },
);

test.each(['claude', 'codex'])(
  'a call of %s that still waited for permission is known not to have run',
  async (agent) => {
    const cockpit = await testCockpit();
    const { sandbox, project: cwd, call } = cockpit;
    sandbox.model.script('Tidy up', [bash('rm -rf everything')]);
    const { id: run } = await call('run.submit', { agent, cwd, mode: 'ask', prompt: 'Tidy up' });
    await cockpit.pending();
    await expect.poll(() => linesOf(cockpit, run)).toContain('call_started execute: rm -rf everything');
    expect(await call('run.cancel', { run })).toMatchObject({ result: { unknownEffects: [] } });
    expect((await linesOf(cockpit, run)).at(-2)).toMatch(/^call_(not_run|denied) execute: rm -rf everything/);
  },
);
