import type { AgentOption, Entry, PlanStep, ToolCall } from './model';

export type Item =
  | Extract<Entry, { type: 'prompt' | 'message' | 'thought' | 'notice' }>
  | { type: 'tool'; call: ToolCall }
  | { type: 'plan'; steps: PlanStep[] };

/** A conversation as it reads. An item that changes is replaced, so a view can tell by its identity. */
export interface Transcript {
  items: Item[];
  options: AgentOption[];
  usage: { used: number; size: number } | null;
}

export const EMPTY_TRANSCRIPT: Transcript = { items: [], options: [], usage: null };

/** The last fitting item since the latest prompt, or -1. Agents use a call's id again in later turns. */
function findInTurn(items: Item[], fits: (item: Item) => boolean): number {
  const index = items.findLastIndex((item) => item.type === 'prompt' || fits(item));
  return items[index]?.type === 'prompt' ? -1 : index;
}

function put(items: Item[], index: number, item: Item): void {
  items[index < 0 ? items.length : index] = item;
}

function add(transcript: Transcript, entry: Entry): void {
  const { items } = transcript;
  switch (entry.type) {
    case 'prompt':
    case 'notice':
      return void items.push(entry);
    case 'message':
    case 'thought': {
      const last = items.at(-1);
      const continues = last?.type === entry.type && last.messageId === entry.messageId;
      return put(items, continues ? items.length - 1 : -1, {
        ...entry,
        text: (continues ? last.text : '') + entry.text,
      });
    }
    case 'tool': {
      const index = findInTurn(items, (item) => item.type === 'tool' && item.call.id === entry.call.id);
      const known = items[index];
      return put(items, index, { type: 'tool', call: { ...(known?.type === 'tool' && known.call), ...entry.call } });
    }
    case 'plan':
      return put(
        items,
        findInTurn(items, ({ type }) => type === 'plan'),
        entry,
      );
    case 'usage':
      return void (transcript.usage = entry);
    case 'options':
      return void (transcript.options = entry.options);
    case 'end':
      if (entry.status === 'interrupted') items.push({ type: 'notice', level: 'info', text: 'The turn was stopped.' });
      if (entry.error) items.push({ type: 'notice', level: 'error', text: entry.error });
      return;
    case 'start':
      if (items.length > 0) items.push({ type: 'notice', level: 'info', text: 'The agent was started again.' });
      return void (transcript.options = []);
    case 'title':
  }
}

export function withEntries(transcript: Transcript, entries: Entry[]): Transcript {
  const next = { ...transcript, items: [...transcript.items] };
  for (const entry of entries) add(next, entry);
  return next;
}

export const CALL_WORDS = {
  denied: 'Denied',
  done: 'Done',
  failed: 'Failed',
  unfinished: 'Not finished',
  waiting: 'Needs you',
  running: 'Running',
};
export type CallState = keyof typeof CALL_WORDS;

/** What became of a call. `isCurrent` while its turn still runs. */
export function callState({ status, permission }: ToolCall, isCurrent: boolean): CallState {
  if (permission === 'deny') return 'denied';
  if (status === 'completed') return 'done';
  if (status === 'failed') return 'failed';
  if (!isCurrent || permission === 'withdrawn') return 'unfinished';
  return permission === 'asked' ? 'waiting' : 'running';
}
