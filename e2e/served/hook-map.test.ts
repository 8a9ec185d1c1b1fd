import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { addPlugin } from '../support/locker';
import { ROOT } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { refusal } from '../support/steps';

const example = readFileSync(join(ROOT, 'docs/reference/agents.md'), 'utf8').split('### Hooks with other names')[1]!;
const [manifest, hook] = [...example.matchAll(/```json\n([^`]+)```/g)].map(([, json]) => JSON.parse(json!));

test('Gemini CLI in its terminal reports and asks by the manifest in the docs, across a crash', async () => {
  const cockpit = await testCockpit((sandbox) => {
    addPlugin(sandbox, 'gemini.json', manifest);
    const file = join(sandbox.home, '.gemini/settings.json');
    const settings = JSON.parse(readFileSync(file, 'utf8'));
    settings.security.auth = { selectedType: 'gemini-api-key' };
    settings.hooks = Object.fromEntries(Object.keys(manifest.hookMap.events).map((event) => [event, hook]));
    writeFileSync(file, JSON.stringify(settings));
  });
  const { sandbox, project } = cockpit;
  sandbox.model.script(
    'the job',
    [bash('mkdir allowed')],
    [bash('mkdir first')],
    [bash('mkdir denied')],
    ['All done.'],
  );
  const session = await cockpit.start(manifest.name);
  await cockpit.until(session, { activity: 'idle', identity: { outcome: 'verified' } });
  await cockpit.untilShown(session, 'Type your message');
  await cockpit.type(session, 'the job');
  await cockpit.untilShown(session, 'the job');
  // It takes an Enter that follows other keys closely for a new line.
  const submit = () => cockpit.type(session, '\r').then(() => cockpit.call('turn.list', { session }));
  await expect.poll(submit, { interval: 500 }).toHaveLength(1);

  const [first] = await cockpit.pending();
  expect(first.detail).toMatchObject({ kind: 'command', command: 'mkdir allowed' });
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.allow(first);
  await cockpit.untilSettled(first.id, { state: 'delivered' });
  await cockpit.allow((await cockpit.pending())[0], { command: 'mkdir edited' });
  const [third] = await cockpit.pending();
  await cockpit.deny(third, { reason: 'Two are enough' });
  await cockpit.untilSettled(third.id, { state: 'delivered' });
  await expect
    .poll(() => cockpit.call('turn.list', { session }))
    .toMatchObject([{ state: 'completed', result: { message: expect.stringContaining('All done.') } }]);
  expect(sandbox.model.lastHeard()).toContain('Two are enough');
  expect(readdirSync(project).sort()).toEqual(['allowed', 'edited']);
});

test('a bad map starts nothing, a failed hook leaves the asking to the agent, and a silent agent gets no keys', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  addPlugin(sandbox, 'bad.json', { ...manifest, name: 'bad', hookMap: { events: { Boot: 'Started' } } });
  await expect(cockpit.start('bad')).rejects.toMatchObject(refusal('AGENT_UNKNOWN', '"Started" is not an event'));
  expect(await call('session.list', {})).toEqual([]);

  const script = `echo '{}' | "$WHEELHOUSE_CLI" hook --event Boot; printf 'ready>'; read line; echo "got $line"; read line`;
  const launch = ['sh', '-c', script, '--id={id}'];
  addPlugin(sandbox, 'mute.json', {
    ...manifest,
    name: 'mute',
    launch,
    identity: { source: 'arguments' },
    ready: 'ready>',
  });
  const session = await cockpit.start('mute', 'hello');
  await call('profile.add', { name: 'mute-pi', agent: 'pi', command: '/bin/sh', args: ['-c', 'read line'] });
  const pi = await cockpit.start('mute-pi', 'hello');
  await cockpit.until(pi, { activity: 'waiting', dialog: expect.stringMatching(/has not reported.*update Pi/) });
  expect(await call('turn.list', { session: pi })).toMatchObject([{ state: 'queued' }]);
  await expect
    .poll(() => call('inbox.list', {}))
    .toContainEqual(
      expect.objectContaining({ kind: 'dialog', summary: expect.stringMatching(/has not reported.*wheelhouse hook/) }),
    );
  expect(await cockpit.show(session)).toMatchObject({ identity: { outcome: 'verified' } });
  expect(await call('turn.list', { session })).toMatchObject([{ state: 'queued' }]);
  expect(await cockpit.read(session)).toMatch(/has no "Boot"\n\{"decision":"ask"\}\nready>$/);
});
