// `wheelhouse codex-helper`: the steps that `codex-holder/holder.pl` leaves to Node. A holder outlives updates, so each
// step must go on taking what earlier versions send.
import { text } from 'node:stream/consumers';
import { requireGuard } from '../../agents/codex/limits';
import { HelperSettings } from '../../agents/codex/server-address';
import { readThreadSettings, ThreadSettings, withSettings } from '../../agents/codex/thread-settings';

/** Before the terminal program starts. Gives the thread settings, as one line. */
async function prepare(input: string): Promise<string> {
  const { socket, proxy, needsGuard } = HelperSettings.parse(JSON.parse(input));
  if (needsGuard) await requireGuard(socket);
  return JSON.stringify(readThreadSettings(proxy));
}

/** Takes that line and then a message, and gives both as they are to be. */
function rewrite(input: string): string {
  const lineEnd = input.indexOf('\n');
  const settings = ThreadSettings.parse(JSON.parse(input.slice(0, lineEnd)));
  const message = withSettings(input.slice(lineEnd + 1), settings);
  return `${JSON.stringify(settings)}\n${message}`;
}

try {
  const input = await text(process.stdin);
  process.stdout.write(process.argv[2] === 'prepare' ? await prepare(input) : rewrite(input), () => process.exit(0));
} catch (error) {
  process.stderr.write(`${(error as Error).message}\n`, () => process.exit(1));
}
