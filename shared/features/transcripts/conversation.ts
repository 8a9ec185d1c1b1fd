import { Meters } from '../sessions/model';
import type { Entry, PlacedEntry, PlanStep, ToolCall } from './model';

type Content =
  | Extract<Entry, { type: 'prompt' | 'message' | 'thought' | 'notice' | 'plan' | 'break' }>
  /** `since` is when its turn began. */
  | { type: 'tool'; call: ToolCall; since: number }
  /** `index` counts the images at its offset. */
  | { type: 'image'; index: number };

export type Item = Content & {
  offset: number;
  /** Stays the same as the item changes, and as earlier ones are loaded. */
  key: string;
  /** A rewind has taken it out of the agent's conversation. */
  undone?: true;
};

const defined = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

/** Folds entries into what a person reads. An item that changes is replaced, so a view can tell by its identity. */
export class Conversation {
  readonly items: Item[] = [];
  meters: Meters = {};
  /** The items from here on belong to a turn that has not ended. */
  openFrom = 0;
  turnsEnded = 0;
  /** Where this turn's calls and plan are. Agents use a call's id again in later turns. */
  readonly #inTurn = new Map<string, number>();
  /** Where the prompt after each record is. */
  readonly #prompts = new Map<string, number>();
  readonly #steps = new Map<string, PlanStep>();
  #promptAt = 0;
  #offset = 0;

  add(entries: PlacedEntry[]): this {
    for (const { offset, ...entry } of entries) {
      this.#offset = offset;
      this.#add(entry);
    }
    return this;
  }

  #add(entry: Entry): void {
    const last = this.items.at(-1);
    switch (entry.type) {
      case 'prompt':
        this.#promptAt = entry.at;
        if (entry.follows !== undefined) this.#rewindTo(entry.follows);
        this.#inTurn.delete('plan');
        return this.#put(entry);
      case 'notice':
        return this.#put(entry);
      case 'message':
      case 'thought':
        if (last?.type !== entry.type || last.messageId !== entry.messageId) return this.#put(entry);
        return this.#put({ ...entry, text: last.text + entry.text }, this.items.length - 1);
      case 'tool':
        return this.#changeCall(entry.call.id, (call) => ({ ...call, ...defined(entry.call) }));
      case 'tool-output':
        return this.#changeCall(entry.id, ({ status, ...call }) => ({
          ...call,
          output: call.output || entry.output,
          status:
            status === 'failed' || (entry.unfinished === 'running' && call.kind === 'execute') ? status : 'completed',
          ...(entry.unfinished === 'cut-off' && { cutOff: true }),
        }));
      case 'plan':
        return this.#put(entry, this.#placeInTurn('plan'));
      case 'step': {
        const { id, status, text = this.#steps.get(id)?.text ?? `Step ${id}` } = entry;
        if (status) this.#steps.set(id, { text, status });
        else this.#steps.delete(id);
        return this.#add({ type: 'plan', steps: [...this.#steps.values()] });
      }
      case 'image':
        return this.#put({ type: 'image', index: this.#atThisOffset().filter(({ type }) => type === 'image').length });
      case 'break':
        if (entry.kind === 'switched' || entry.kind === 'rewritten') this.#prompts.clear();
        if (entry.kind !== 'unreadable' || last?.type !== 'break' || last.kind !== entry.kind) this.#put(entry);
        return;
      case 'usage':
        return void Object.assign(this.meters, defined(Meters.parse(entry)));
      case 'end':
        if (entry.status === 'interrupted') this.#put({ type: 'notice', level: 'info', text: 'The turn was stopped.' });
        if (entry.error) this.#put({ type: 'notice', level: 'error', text: entry.error });
        return this.#endTurn();
      case 'start':
        if (last) this.#put({ type: 'notice', level: 'info', text: 'The agent was started again.' });
        return this.#endTurn();
      case 'options':
      case 'can-fork':
      case 'title':
    }
  }

  #atThisOffset(): Item[] {
    return this.items.slice(this.items.findLastIndex(({ offset }) => offset !== this.#offset) + 1);
  }

  #put(content: Content, index = this.items.length): void {
    const { offset, key } = this.items[index] ?? {
      offset: this.#offset,
      key: `${this.#offset}.${this.#atThisOffset().length}`,
    };
    this.items[index] = { ...content, offset, key };
  }

  #placeInTurn(name: string): number {
    const index = this.#inTurn.get(name) ?? this.items.length;
    this.#inTurn.set(name, index);
    return index;
  }

  #changeCall(id: string, change: (call: ToolCall) => ToolCall): void {
    const index = this.#placeInTurn(`call ${id}`);
    const known = this.items[index];
    const { call, since } = known?.type === 'tool' ? known : { call: { id }, since: this.#promptAt };
    this.#put({ type: 'tool', call: change(call), since }, index);
  }

  #rewindTo(record: string): void {
    const from = this.#prompts.get(record);
    if (from !== undefined) {
      for (const [index, item] of this.items.slice(from).entries())
        this.items[from + index] = { ...item, undone: true };
      this.#put({ type: 'break', kind: 'rewound' });
    }
    this.#prompts.set(record, this.items.length);
  }

  #endTurn(): void {
    this.#inTurn.clear();
    this.openFrom = this.items.length;
    this.turnsEnded += 1;
  }
}

/** All of an item that a search can find. */
export function textOf(item: Item): string {
  if (item.type === 'image') return '';
  if (item.type === 'break') return item.summary ?? '';
  if (item.type === 'plan') return item.steps.map(({ text }) => text).join('\n');
  if (item.type !== 'tool') return item.text;
  const { title = [], files = [], output = [] } = item.call;
  return [title, files.flatMap(({ diff }) => diff), output].flat().join('\n');
}
