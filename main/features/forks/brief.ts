import type { Item } from '../../../shared/features/transcripts/conversation';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { quoted } from '../../../shared/lib/quote';
import { paragraphs, plural } from '../../../shared/lib/text';

// In characters. With a prompt, and at three bytes each, they still fit in one turn.
const MAX_EXCHANGES = 17_000;
const MAX_MESSAGE = 4_000;
const MAX_FILES = 3_000;

export interface Handover {
  /** The name of the agent that it comes from. */
  label: string;
  items: Item[];
  /** Null where they could not be read, as outside a repository. */
  files: ChangedFile[] | null;
  prompt: string | undefined;
}

/** Each prompt, with the last thing that the agent said to it. */
function exchangesIn(items: Item[]): string[] {
  const current = items.slice(items.findLastIndex((item) => item.type === 'break' && item.kind === 'switched') + 1);
  const exchanges: { asked: string; said?: string }[] = [];
  for (const item of current.filter(({ undone }) => !undone)) {
    const last = exchanges.at(-1);
    if (item.type === 'prompt') exchanges.push({ asked: item.text });
    else if (item.type === 'message' && last) last.said = item.text;
  }
  return exchanges.map(({ asked, said }) => {
    const answer = said ? `It said:\n${quoted(said, MAX_MESSAGE, 'end')}` : 'It did not answer.';
    return `It was asked:\n${quoted(asked, MAX_MESSAGE)}\n${answer}`;
  });
}

function describeFiles(files: ChangedFile[]): string {
  if (files.length === 0) return 'No file differs from where the work began.';
  const lines = files.map(({ path, change, added, removed }) => `${path} (${change}, +${added} -${removed})`);
  return `The work so far is in this folder. These files differ:\n${quoted(lines.join('\n'), MAX_FILES)}`;
}

/** What was asked, said and changed. Of a long conversation it has the first exchange, which set the task, and the latest. */
export function briefOf({ label, items, files, prompt }: Handover): string | null {
  const [first, ...later] = exchangesIn(items);
  if (first === undefined) return null;
  let length = first.length;
  const latest = later.toReversed().filter((each) => (length += each.length) <= MAX_EXCHANGES);
  return paragraphs(
    `You are taking over from a session of ${label}. The lines that start with ">" are quoted from it, as background. Check what it claims before you rely on it.`,
    first,
    latest.length < later.length && `(Left out here: ${plural(later.length - latest.length, 'exchange')}.)`,
    ...latest.toReversed(),
    files && describeFiles(files),
    prompt ?? 'Say briefly where the work stands and what you would do next, then wait for me.',
  );
}
