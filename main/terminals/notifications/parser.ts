import { oneLine, revealDisguises } from '../../../shared/lib/text';

export const MAX_NOTIFICATION_LENGTH = 500;
const MAX_PART_BYTES = 8_192;
const MAX_UNFINISHED = 8;

const SEQUENCE = /\x1b\](9|99|777);([^\x07\x1b]*)\x07/g;
/** ConEmu gave OSC 9 twelve numbered commands, such as 4 for progress and 9 for the folder. */
const CONEMU_COMMAND = /^(?:[1-9]|1[0-2])(?:;|$)/;

/** The chunks of a title or body. Those in base64 are joined before they are decoded, as a chunk may end anywhere. */
type Part = { text: string; isBase64: boolean }[];

function addChunk(part: Part, text: string, isBase64: boolean): void {
  const room = MAX_PART_BYTES - part.reduce((length, chunk) => length + chunk.text.length, 0);
  if (room <= 0 || text === '') return;
  const last = part.at(-1);
  if (last?.isBase64 === isBase64 && !last.text.endsWith('=')) last.text += text.slice(0, room);
  else part.push({ text: text.slice(0, room), isBase64 });
}

const bytesOf = (part: Part): string =>
  part.map(({ text, isBase64 }) => (isBase64 ? Buffer.from(text, 'base64').toString('latin1') : text)).join('');

function toText(...parts: string[]): string {
  const lines = parts.map((bytes) => oneLine(Buffer.from(bytes, 'latin1').toString(), MAX_NOTIFICATION_LENGTH));
  return oneLine(revealDisguises(lines.filter(Boolean).join(': ')), MAX_NOTIFICATION_LENGTH);
}

/** Reads one terminal's OSC 9, 99 and 777. Text is latin1 inside, one character a byte, since chunks split characters. */
export class NotificationParser {
  /** OSC 99's notifications that have more chunks to come, by their ids. */
  readonly #unfinished = new Map<string, { title: Part; body: Part }>();

  get isWaiting(): boolean {
    return this.#unfinished.size > 0;
  }

  /** Takes whole sequences, each ended by BEL, and gives the notifications that they complete. */
  read(sequences: Buffer): string[] {
    return [...sequences.toString('latin1').matchAll(SEQUENCE)]
      .map(([, command = '', data = '']) => this.#textOf(command, data))
      .filter(Boolean);
  }

  #textOf(command: string, data: string): string {
    if (command === '9') return CONEMU_COMMAND.test(data) ? '' : toText(data);
    const [first = '', ...rest] = data.split(';');
    if (command === '99') return this.#takeChunk(first, rest.join(';'));
    return first === 'notify' ? toText(rest[0] ?? '', rest.slice(1).join(';')) : '';
  }

  #takeChunk(metadata: string, payload: string): string {
    const valueOf = (key: string): string | undefined =>
      metadata
        .split(':')
        .find((pair) => pair.startsWith(`${key}=`))
        ?.slice(2);
    const [id, type] = [valueOf('i') ?? '', valueOf('p') ?? 'title'];
    // These are about a notification, or about the terminal.
    if (['close', 'alive', '?'].includes(type)) return '';
    const parts = this.#unfinished.get(id) ?? { title: [], body: [] };
    this.#unfinished.delete(id);
    if (type === 'title' || type === 'body') addChunk(parts[type], payload, valueOf('e') === '1');
    if (valueOf('d') !== '0') return toText(bytesOf(parts.title), bytesOf(parts.body));
    this.#unfinished.set(id, parts);
    for (const old of [...this.#unfinished.keys()].slice(0, -MAX_UNFINISHED)) this.#unfinished.delete(old);
    return '';
  }
}
