import type { Meters } from '../../../shared/features/sessions/model';
import { latestIn } from '../../../shared/features/transcripts/latest';
import { PAGE_BYTES, readConversation, type LogFile } from '../../agents/registry/logs';

/** What a stretch of a log says about its session. */
export interface Summary {
  meters: Meters;
  latest?: string;
  subagents: string[];
  endsTurn: boolean;
  /** Where the next stretch starts. */
  next: number;
}

/** Reads from `start` to the end, a page at a time, so that a long log is never in memory. */
export async function readSummary(log: LogFile, start: number, cwd: string): Promise<Summary> {
  const summary: Summary = { meters: {}, subagents: [], endsTurn: false, next: start };
  for (;;) {
    const { conversation, next, isLast } = await readConversation(log, summary.next, PAGE_BYTES);
    const { items, meters, turnsEnded } = conversation;
    Object.assign(summary.meters, meters);
    summary.latest = latestIn(items, cwd) ?? summary.latest;
    summary.subagents.push(...items.flatMap((item) => (item.type === 'tool' && item.call.subagent) || []));
    summary.endsTurn ||= turnsEnded > 0;
    summary.next = next;
    if (isLast) return summary;
  }
}
