import type { PlainClient } from '../../../shared/protocol/plain-client';

const CTRL_C = '\x03';

/** While `work` lasts, shows what ssh asks about a host in this terminal, and passes on what is typed. */
export async function answeringSsh<Result>(
  client: PlainClient,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const { stdin, stderr } = process;
  let shown = '';
  function onKeys(keys: string): void {
    if (keys.includes(CTRL_C)) process.kill(process.pid, 'SIGINT');
    else client.notify('host.type', { name, keys });
  }
  const stopListening = client.listen((message) => {
    const prompt = message.type === 'host' && message.name === name && message.host?.prompt;
    if (!prompt) return;
    // ssh's own terminal decides what is echoed, from before the question shows.
    if (!stdin.isRaw) stdin.setRawMode(true).setEncoding('utf8').on('data', onKeys);
    stderr.write(prompt.startsWith(shown) ? prompt.slice(shown.length) : prompt);
    shown = prompt;
  });
  try {
    await client.call('host.follow', { records: false });
    return await work();
  } finally {
    stopListening();
    if (stdin.isRaw) stdin.setRawMode(false).destroy();
  }
}
