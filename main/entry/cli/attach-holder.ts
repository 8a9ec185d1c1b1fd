import { ReadStream } from 'node:tty';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { platform } from '../../platform/platform';
import { HolderLink } from '../../terminals/holder/holder-link';
import type { HolderRecord } from '../../terminals/holder/protocol';

/** Ctrl-b, also as a terminal sends it once a program has asked for extended keys. */
const PREFIX = /\x02|\x1b\[98;5(?::1)?u|\x1b\[27;5;98~/;
/** What a terminal says to a program's queries. The holder has already answered those. */
const ANSWERS = /\x1b\[(?:[?>][\d;]*[cnu]|0n|\??\d+;\d+R|\??[\d;]+\$y|[\d;]+t)|\x1b[\]P][^\x07\x1b]*(?:\x07|\x1b\\)/g;
/** Undoes whatever the program has set: the alternate screen, mouse, focus, pastes, extended keys, and the rest softly. */
const RESTORE =
  '\x1b[?1049l\x1b[?9;1000;1002;1003;1004;1006;1016;2004;2026;2031l\x1b[<9u\x1b[>4m\x1b[0 q\x1b[!p\x1b[?7h';

/**
 * Output as this terminal must get it. Node's raw mode still adds a carriage return to a line feed, so a bare one
 * becomes a vertical tab, which moves the same way. The wrapper asks for the status as it ends, and the answer would
 * come after we have left, to be typed into the operator's shell.
 */
const forTerminal = (output: string): string => output.replace(/(?<!\r)\n/g, '\v').replaceAll('\x1b[5n', '');

/** Takes the keys for the program out of what was typed. Ctrl-b then d leaves, and Ctrl-b twice sends one, as in tmux. */
export function keyReader(): (typed: string) => { keys: string; leaves: boolean } {
  let prefix = '';
  return (typed) => {
    let keys = '';
    for (const [key] of typed.replace(ANSWERS, '').matchAll(new RegExp(`${PREFIX.source}|[^]`, 'g'))) {
      if (prefix && key === 'd') return { keys, leaves: true };
      const isPrefix = PREFIX.test(key);
      if (prefix || !isPrefix) keys += isPrefix ? key : prefix + key;
      prefix = isPrefix && !prefix ? key : '';
    }
    return { keys, leaves: false };
  };
}

/** Shows a holder's terminal in this one, until the operator leaves or the program ends. False if it has ended already. */
export async function attachToHolder(record: HolderRecord): Promise<boolean> {
  const link = await HolderLink.open(record);
  if (!link) return false;
  const { stdout } = process;
  // A failure shows as the link's end.
  const ignore = (): void => undefined;
  const size = (): TerminalSize => ({ cols: stdout.columns || 80, rows: stdout.rows || 24 });
  const fit = (): void => void link.call('resize', { size: size(), isOutside: true }).catch(ignore);
  const follow = (withHistory: boolean): void => void link.call('follow', { withHistory }).catch(ignore);
  const read = keyReader();
  function onKeys(typed: string): void {
    const { keys, leaves } = read(typed);
    const sent = keys ? link?.call('write', { base64: Buffer.from(keys, 'latin1').toString('base64') }) : undefined;
    void Promise.resolve(sent)
      .catch(ignore)
      .then(() => leaves && link?.close());
  }

  const closed = new Promise<void>((done) => link.once('close', done));
  link.on('message', (message) => {
    if (message.type === 'screen') stdout.write(`${RESTORE}\x1b[H\x1b[2J${message.screen.text}`);
    else if (message.type === 'output') stdout.write(forTerminal(message.text));
    else if (message.type === 'outdated') follow(false);
  });
  await link.greeted.catch((error: Error) => {
    link.close();
    throw error;
  });
  stdout.write(`Ctrl-b then d leaves this session running.${'\n'.repeat(size().rows)}`);
  const stdin = new ReadStream(platform.shell.terminalStreams()[0]);
  stdin.setRawMode(true).setEncoding('latin1').on('data', onKeys);
  stdout.on('resize', fit);
  fit();
  follow(true);
  await closed;
  stdout.off('resize', fit).write(`${RESTORE}\x1b[${size().rows}H\n`);
  stdin.setRawMode(false).destroy();
  return true;
}
