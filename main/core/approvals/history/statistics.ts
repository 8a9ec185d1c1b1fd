import type { Statistics } from '../../../../shared/features/approvals/model';
import { dayStarts } from '../../../../shared/lib/days';
import type { History } from './history';

const MOST_REPEATED = 5;

export async function statistics(history: History, dayCount: number, now: number): Promise<Statistics> {
  const days = dayStarts(dayCount, now).map((start) => ({ start, asked: 0, byRule: 0, waitedMs: 0 }));
  const repeats = new Map<string, Statistics['repeated'][number]>();

  for await (const record of history.all({ search: '', since: days[0]?.start })) {
    const { id, kind, summary, createdAt, decidedAt, settledAt, rule } = record;
    const day = days.findLast(({ start }) => start <= createdAt);
    if (!day) continue;
    if (rule) {
      day.byRule += 1;
      continue;
    }
    const waitedMs = Math.max(0, (decidedAt ?? settledAt ?? now) - createdAt);
    day.asked += 1;
    day.waitedMs += waitedMs;
    if (kind !== 'command' && kind !== 'edit') continue;
    // Two long commands may differ only in what was left out.
    if (kind === 'command' && record.abridged) continue;
    // One rule could cover them all.
    const key = JSON.stringify([
      record.agent,
      record.cwd,
      record.detail.kind === 'command' ? record.detail.command : summary,
    ]);
    const known = repeats.get(key) ?? { summary, id, count: 0, waitedMs: 0 };
    repeats.set(key, { ...known, count: known.count + 1, waitedMs: known.waitedMs + waitedMs });
  }

  const repeated = [...repeats.values()].filter(({ count }) => count > 1).sort((a, b) => b.count - a.count);
  return { days, repeated: repeated.slice(0, MOST_REPEATED) };
}
