import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Copies } from '../../main/features/transcripts/copies';
import { claudeLogPath, claudeRecords, jsonLines, writeLongLog } from '../support/claude-log';
import { testCockpit } from './support/cockpit';

/** A cockpit that has imported a log of Claude Code's, whose text `make` gives. */
async function imported(make: (records: ReturnType<typeof claudeRecords>) => string) {
  const cockpit = await testCockpit();
  const { call, project: cwd, sandbox } = cockpit;
  const path = claudeLogPath(sandbox.home, cwd, randomUUID());
  const records = claudeRecords(cwd);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, make(records));
  const [{ id: session, title }] = await call('session.import', { cwd });
  async function items() {
    const { text } = await call('session.transcript', { session, format: 'jsonl' });
    return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }
  const search = (text: string) => call('search', { text, kind: 'conversation' });
  return { ...cockpit, ...records, path, session, title, items, search };
}

test('an earlier Claude Code’s log, with no origins and other first lines, is listed, read and searched', async () => {
  const { title, items, search, session } = await imported(({ prompt, reply, toolCall }) =>
    jsonLines(
      { type: 'summary', summary: 'Earlier', leafUuid: 'x' },
      { type: 'file-history-snapshot', snapshot: {} },
      { type: 'progress', data: {} },
      { ...prompt('Caveat: the messages below'), isMeta: true },
      prompt('<command-name>/clear</command-name>'),
      prompt('why is it slow'),
      ...toolCall('npm run profile', 'hot spot in parseLedger'),
      reply('It is the parser.'),
    ),
  );
  expect(title).toBe('why is it slow');
  expect(await items()).toMatchObject([
    { text: '/clear' },
    { text: 'why is it slow' },
    { call: { title: 'npm run profile', output: 'hot spot in parseLedger' } },
    { text: 'It is the parser.' },
  ]);
  expect(await search('parseLedger')).toMatchObject([{ sessionId: session, snippet: 'hot spot in parseLedger' }]);
});

test('damaged, unknown and cut-off parts are named, and all else is shown', async () => {
  const { items } = await imported(({ prompt, reply }) => {
    const newer = { ...reply(''), message: { content: [{ type: 'hologram' }, { type: 'text', text: 'after it' }] } };
    const damaged = '{"type":"assis\0\0\n{"type":"user","message":7}\n';
    return `${jsonLines(prompt('hello'), { type: 'invented-later' })}${damaged}${jsonLines(newer)}{"type":"assistant","mess`;
  });
  expect(await items()).toMatchObject([
    { text: 'hello' },
    { type: 'break', kind: 'unreadable' },
    { type: 'notice', text: expect.stringContaining('hologram') },
    { text: 'after it' },
    { type: 'break', kind: 'unreadable' },
  ]);
});

test('what was shown outlasts a rewrite and a clean-up of the log, which we never change', async () => {
  const cockpit = await imported(({ prompt, reply }) => jsonLines(prompt('first'), reply('kept words')));
  const { items, path, prompt, search } = cockpit;
  await items();
  const rewritten = jsonLines(prompt('another beginning, which is longer than all that was there'.repeat(20)));
  writeFileSync(path, rewritten);
  const expected = [{ text: 'first' }, { text: 'kept words' }, { kind: 'rewritten' }, { type: 'prompt' }];
  expect(await items()).toMatchObject(expected);
  expect(readFileSync(path, 'utf8')).toBe(rewritten);
  rmSync(dirname(path), { recursive: true });
  await cockpit.restart();
  expect(await items()).toMatchObject(expected);
  expect(await search('kept words')).toHaveLength(1);
});

test('a copy that a crash cut off is mended, and a deleted session takes its copy and leaves the log', async () => {
  const cockpit = await imported(({ prompt }) => jsonLines(prompt('first')));
  const { items, path, reply, session, sandbox, search } = cockpit;
  await items();
  await cockpit.kill();
  const line = jsonLines(reply('second'));
  appendFileSync(path, line);
  appendFileSync(join(sandbox.data, 'transcripts', session, 'main.jsonl'), line.slice(0, 20));
  await cockpit.reopen();
  expect(await items()).toMatchObject([{ text: 'first' }, { text: 'second' }]);
  expect(await search('second')).toHaveLength(1);

  await cockpit.call('session.delete', { session });
  expect([readdirSync(join(sandbox.data, 'transcripts')), await search('second')]).toEqual([[], []]);
  expect(readFileSync(path, 'utf8')).toContain('second');
});

test('a log’s old lines are summarised once, so after a restart they do not bring an earlier model back', async () => {
  const cockpit = await imported(({ prompt, reply }) => {
    const usage = { input_tokens: 10, output_tokens: 1 };
    const first = reply('first');
    return jsonLines(prompt('hello'), { ...first, message: { ...first.message, id: 'a', model: 'earlier', usage } });
  });
  const { session, path, reply, until, db } = cockpit;
  await until(session, { model: 'earlier', latest: 'first' });
  // As choosing another model does.
  db().exec("UPDATE sessions SET meters = json_set(meters, '$.model', 'later')");
  appendFileSync(path, jsonLines(reply('second')));
  await cockpit.restart();
  await until(session, { model: 'later', latest: 'second' });
});

/** An imported conversation that has handed a job to a subagent, while the app was closed. */
async function withSubagent() {
  const cockpit = await imported(({ prompt, reply }) => jsonLines(prompt('hello'), reply('hi')));
  const { path, prompt, reply, toolCall, session, until } = cockpit;
  await until(session, { latest: 'hi' });
  await cockpit.kill();
  const [call, result] = toolCall('look around', 'started');
  appendFileSync(path, jsonLines(call, { ...result, toolUseResult: { agentId: 'abc' } }, reply('handed over')));
  const subagentLog = join(path.replace(/\.jsonl$/, ''), 'subagents/agent-abc.jsonl');
  mkdirSync(dirname(subagentLog), { recursive: true });
  writeFileSync(subagentLog, jsonLines(prompt('the job'), reply('early words')));
  return { ...cockpit, subagentLog };
}

test('a subagent’s log is copied although the app died between the summary and that copy', async () => {
  const { reopen, restart, until, session, search } = await withSubagent();
  const { update } = Copies.prototype;
  const stalled = vi.spyOn(Copies.prototype, 'update').mockImplementation(function (this: Copies, ...args) {
    return args[1] ? new Promise(() => {}) : update.apply(this, args);
  });
  onTestFinished(() => stalled.mockRestore());
  await reopen();
  await until(session, { latest: 'handed over' });
  await expect.poll(() => stalled.mock.calls.map(([, thread]) => thread)).toContain('abc');
  stalled.mockRestore();
  await restart();
  await expect.poll(() => search('early words')).toHaveLength(1);
});

test('a subagent is copied however much of the log follows its call', async () => {
  const { reopen, search, path, prompt } = await withSubagent();
  appendFileSync(path, jsonLines(...Array.from({ length: 20 }, () => prompt('word '.repeat(10_000)))));
  await reopen();
  await expect.poll(() => search('early words')).toHaveLength(1);
});

test('a subagent in the background is copied again when a turn’s end is the only new line', async () => {
  const { reopen, kill, search, path, subagentLog, reply } = await withSubagent();
  await reopen();
  await expect.poll(() => search('early words')).toHaveLength(1);
  await kill();
  appendFileSync(subagentLog, jsonLines(reply('late words')));
  appendFileSync(path, jsonLines({ type: 'system', subtype: 'turn_duration', timestamp: new Date().toISOString() }));
  await reopen();
  await expect.poll(() => search('late words')).toHaveLength(1);
});

test('an ACP transcript that was removed is summarised from its new start', async () => {
  const { start, project, db, kill, reopen, restart, until } = await testCockpit();
  const session = await start('stand-in');
  const path = join(project, 'transcript.jsonl');
  db().prepare("UPDATE sessions SET launch = json_set(launch, '$.transcript', ?)").run(path);
  const turn = (text: string, reply: string) =>
    jsonLines({ type: 'prompt', turnId: randomUUID(), text, at: 1 }, { type: 'message', text: reply });
  writeFileSync(path, turn('a long prompt '.repeat(100), 'old words'));
  await restart();
  await until(session, { latest: 'old words' });
  await kill();
  writeFileSync(path, turn('short', 'new words'));
  await reopen();
  await until(session, { latest: 'new words' });
});

test('a long log is read from its end in pages, which join up, and a hit leads to its page', async () => {
  const count = 600;
  const { call, session, search } = await imported(({ prompt, reply }) =>
    jsonLines(
      ...Array.from({ length: count }, (_each, n) => [prompt(`step ${n}.`), reply('word '.repeat(200))]).flat(),
    ),
  );
  const pages = [await call('transcript.page', { session })];
  while (pages[0].start > 0) pages.unshift(await call('transcript.page', { session, before: pages[0].start }));
  const prompts = pages
    .flatMap(({ entries }) => entries)
    .flatMap((entry) => (entry.type === 'prompt' ? entry.text : []));
  expect(pages.length).toBeGreaterThan(3);
  expect(prompts).toEqual(Array.from({ length: count }, (_each, n) => `step ${n}.`));
  const [{ place }] = await search('step 300.');
  expect((await call('transcript.page', { session, after: place!.offset })).entries[0]).toMatchObject({
    text: 'step 300.',
  });
});

test('an image is fetched apart from its page, and only as an image', async () => {
  const image = (media_type: string) => ({ type: 'image', source: { media_type, data: 'AAAA' } });
  const { call, session } = await imported(({ prompt }) =>
    jsonLines(prompt([{ type: 'text', text: 'look' }, image('image/svg+xml'), image('image/png')])),
  );
  expect(JSON.stringify(await call('transcript.page', { session }))).not.toContain('AAAA');
  const images = [0, 1].map((index) => call('transcript.image', { session, offset: 0, index }));
  expect(await Promise.all(images)).toEqual([null, { mediaType: 'image/png', data: 'AAAA' }]);
});

test('a session that is deleted while its log is being copied leaves no copy', async () => {
  const { call, project: cwd, sandbox } = await testCockpit();
  for (const title of ['deleted', 'kept']) writeLongLog(sandbox.home, cwd, title, 3_000_000);
  const [deleted, kept] = await call('session.import', { cwd });
  await call('session.delete', { session: deleted.id });
  // Logs are copied one after another.
  await expect.poll(() => call('session.show', { session: kept.id })).toMatchObject({ latest: 'The end.' });
  expect(readdirSync(join(sandbox.data, 'transcripts'))).toEqual([kept.id]);
});
