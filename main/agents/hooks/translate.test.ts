import { expect, test } from 'vitest';
import { describeIssues, IN_PLAIN_WORDS } from '../../../shared/protocol/issues';
import { Manifest } from '../manifest';
import { HookMap } from './hook-map';
import { toOurPayload, toTheirReply } from './translate';

const written = {
  events: { begin: 'SessionStart', exec: 'PermissionRequest', abort: { as: 'Stop', set: { interrupted: true } } },
  fields: { hook_event_name: 'type', session_id: 'chat.id', tool_name: 'call.name', tool_input: 'call.args' },
  tools: { sh: { as: 'Bash', fields: { command: 'cmd' } } },
  replies: { allow: { ok: true }, deny: { ok: false, why: ['No: {message}'] }, edit: { ok: true, cmd: '{command}' } },
};
const map = HookMap.parse(written);
const chat = { id: 7 };
const request = (name: string, args: unknown) => toOurPayload(map, { type: 'exec', chat, call: { name, args } });

test('events, nested fields and tools get our names, and nothing else comes through', () => {
  expect(toOurPayload(map, { chat, cwd: null, agent_id: 'a' }, 'abort')).toEqual({
    hook_event_name: 'Stop',
    session_id: '7',
    interrupted: true,
  });
  expect(request('sh', '{"cmd":"ls","root":true}')).toMatchObject({
    hook_event_name: 'PermissionRequest',
    tool_name: 'Bash',
    tool_input: { command: 'ls', root: true },
  });
  expect(request('patch', 'plain text')).toMatchObject({ tool_name: 'patch', tool_input: { input: 'plain text' } });
});

test('a renamed field never hides another', () => {
  const input = { cmd: 'rm -r x', command: 'ls' };
  expect(request('sh', input)).toMatchObject({ tool_name: 'sh', tool_input: input });
});

test.each([
  [{ type: 'constructor', chat }, 'has no "constructor"'],
  [{ chat }, 'names no event'],
  [null, 'names no event'],
  [{ type: 'begin' }, 'hookMap.fields.session_id'],
  [{ type: 'exec', chat, call: { name: 'sh' } }, 'hookMap.fields.tool_input'],
])('the payload %j is refused', (payload, cause) => expect(() => toOurPayload(map, payload)).toThrow(cause));

test('a reply is filled in once, and its text stays text', () => {
  const text = '"}, $& {command} {message}\n';
  const reply = (decision: Parameters<typeof toTheirReply>[1]) => JSON.parse(toTheirReply(map, decision) ?? 'null');
  expect(reply({ behavior: 'allow' })).toEqual({ ok: true });
  expect(reply({ behavior: 'allow', updatedInput: { command: text } })).toEqual({ ok: true, cmd: text });
  expect(reply({ behavior: 'deny', message: text })).toEqual({ ok: false, why: [`No: ${text}`] });
  expect(reply(null)).toBeNull();
});

const manifest = { name: 'mine', launch: ['mine'], identity: { source: 'hooks' }, hooks: true };

test('a manifest reads back as it was stored with its session', () => {
  const parsed = Manifest.parse({ ...manifest, hookMap: written });
  expect(Manifest.parse(JSON.parse(JSON.stringify(parsed)))).toEqual(parsed);
});

test.each([
  [{ events: { begin: 'Begin' } }, [], 'hookMap.events.begin.as: "Begin" is not an event of ours. Choose one of: Sess'],
  [{ events: { end: 'Stop' } }, [], 'must map an event to SessionStart'],
  [{ fields: { sessionId: 'id' } }, [], 'hookMap.fields: has no field "sessionId"'],
  [{ tools: { sh: 'Shell' } }, [], '"Shell" is not a tool of ours'],
  [{ replies: undefined }, [], 'hookMap.replies: is required'],
  [{ replies: { ...written.replies, edit: { ok: true } } }, [], 'with {command}'],
  [{}, ['stop'], 'hookMap.replies.stop: is required'],
])('a map with %j and the answers %j is refused', (change, answers, cause) => {
  const { error } = Manifest.safeParse({ ...manifest, answers, hookMap: { ...written, ...change } }, IN_PLAIN_WORDS);
  expect(describeIssues(error!)).toEqual([expect.stringContaining(cause)]);
});
