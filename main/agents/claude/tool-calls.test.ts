import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CallRecord, ToolCalls } from './tool-calls';

const at = (ms: number) => new Date(ms).toISOString();
const called = (id: string, command: string) => ({
  type: 'assistant',
  message: { content: [{ type: 'tool_use', id, name: 'Bash', input: { command } }] },
});
const started = (toolUseId: string, ms: number) => ({ type: 'call-started', toolUseId, timestamp: at(ms) });
const declined = (id: string, ms: number) => ({ type: 'declined-call', call: { id, at: at(ms) } });

function verdict(records: unknown[], command: string, askedAt: number) {
  const calls = new ToolCalls();
  for (const record of records) {
    const parsed = CallRecord.safeParse(record).data;
    if (parsed) calls.add(parsed);
  }
  return calls.verdictOn({ tool: 'Bash', input: { command }, askedAt, callId: null });
}

test('each request gets the outcome of its own call, however alike the calls and however late the file', () => {
  const call = fc.record({ command: fc.constantFrom('a', 'b'), allowed: fc.boolean() });
  fc.assert(
    fc.property(fc.array(call, { minLength: 1 }), fc.nat(), fc.jsonValue(), (calls, lag, noise) => {
      const records = calls.flatMap(({ command, allowed }, index) => [
        called(`id${index}`, command),
        noise,
        (allowed ? started : declined)(`id${index}`, index * 100 + 50),
      ]);
      const written = records.slice(0, lag % (records.length + 1));
      calls.forEach(({ command, allowed }, index) => {
        const expected = written.length >= (index + 1) * 3 ? (allowed ? 'allow' : 'deny') : undefined;
        expect(verdict(written, command, index * 100)?.decision).toBe(expected);
      });
    }),
  );
});

test('interrupting a call that was allowed does not make it a denied one', () => {
  const result = {
    type: 'user',
    timestamp: at(30),
    toolDenialKind: 'user-rejected',
    message: { content: [{ type: 'tool_result', tool_use_id: 'x' }] },
  };
  expect(verdict([called('x', 'a'), started('x', 20), result], 'a', 10)).toEqual({
    decision: 'allow',
    via: null,
    callId: 'x',
  });
  expect(verdict([called('x', 'a'), result], 'a', 10)).toEqual({ decision: 'deny', via: null, callId: 'x' });
});
