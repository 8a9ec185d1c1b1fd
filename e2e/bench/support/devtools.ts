import type { ChildProcess } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import type { Readable, Writable } from 'node:stream';

/** Talks to an app's page over `--remote-debugging-pipe`. Playwright would add its own start-up and scripts to both sides. */
export async function attachToPage(app: ChildProcess) {
  const [input, output] = app.stdio.slice(3) as [Writable, Readable];
  const messages = new EventEmitter();
  let partial = '';
  let lastId = 0;
  input.on('error', () => undefined);
  output.on('error', () => undefined);
  output.setEncoding('utf8').on('data', (chunk) => {
    const texts = (partial + chunk).split('\0');
    partial = texts.pop()!;
    for (const message of texts.map((text) => JSON.parse(text))) messages.emit(message.id ?? message.method, message);
  });

  async function send(method: string, params = {}, sessionId?: string) {
    const id = ++lastId;
    input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(messages, String(id));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  const targets = on(messages, 'Target.targetCreated');
  void send('Target.setDiscoverTargets', { discover: true });
  for await (const [{ params }] of targets) {
    if (params.targetInfo.type !== 'page') continue;
    const { sessionId } = await send('Target.attachToTarget', { targetId: params.targetInfo.targetId, flatten: true });
    return (method: string, parameters = {}) => send(method, parameters, sessionId);
  }
  throw new Error('The app opened no page.');
}
