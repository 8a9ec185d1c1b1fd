import type { SessionId } from '../../contract/ids';
import { oneLine, plural } from '../../lib/text';
import type { Approval } from '../approvals/model';
import type { PullRequest } from '../pull-requests/model';
import type { Session } from '../sessions/model';
import type { Task } from '../tasks/model';
import { needIdOf, needOf, boardStatusOf } from '../tasks/state';
import { gistOf } from '../transcripts/latest';
import { OUTCOME_WORDS, type InboxItem, type Outcome } from './model';

const SUMMARY_LENGTH = 200;

export interface InboxRecords {
  sessions: Session[];
  approvals: Approval[];
  tasks: Task[];
  outcomes: Outcome[];
  pullRequests: PullRequest[];
}

/** What blocks an agent, then what went wrong, then the rest. */
export const rankOf = ({ blocks, kind }: InboxItem): number =>
  blocks ? 0 : ['finished', 'task', 'notification'].includes(kind) ? 2 : 1;

export const mostPressingFirst = (a: InboxItem, b: InboxItem): number => rankOf(a) - rankOf(b) || a.at - b.at;

export function countInWords(items: InboxItem[]): string {
  const noun = items.every(({ kind }) => kind === 'request') ? 'request' : 'item';
  return `${plural(items.length, noun)} ${items.length === 1 ? 'is' : 'are'} waiting`;
}

/** The inbox is never stored as a list. The window, the CLI and the webhook all derive it here, and so agree. */
export function inboxOf({ sessions, approvals, tasks, outcomes, pullRequests }: InboxRecords): InboxItem[] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  function about(sessionId: SessionId | null): Pick<InboxItem, 'sessionId' | 'title' | 'workspaceId'> {
    const { title = 'A run', workspaceId = null } = byId.get(sessionId ?? '') ?? {};
    return { sessionId, title, workspaceId };
  }
  const requests = approvals
    .filter(({ state, setAside }) => state === 'pending' && !setAside)
    .map(({ id, sessionId, summary: asked, parked, createdAt: at }): InboxItem => {
      const summary = parked ? `Parked: ${asked}` : asked;
      return { id, kind: 'request', key: id, ...about(sessionId), summary, blocks: true, at };
    });
  const dialogs = sessions.flatMap(({ id, dialog: summary, waitingSince }): InboxItem[] => {
    const at = waitingSince ?? 0;
    return summary === null
      ? []
      : [{ id, kind: 'dialog', key: `${id} ${at}`, ...about(id), summary, blocks: true, at }];
  });
  const needs = tasks.flatMap((task): InboxItem[] => {
    const key = needIdOf(task);
    if (key === null) return [];
    const { id, title, workspaceId, attempt, updatedAt: at } = task;
    const blocks = needOf(task) === 'question' || needOf(task) === 'plan';
    const sessionId = attempt?.sessionId ?? null;
    return [{ id, kind: 'task', key, sessionId, title, workspaceId, summary: boardStatusOf(task).word, blocks, at }];
  });
  const results = outcomes.map(({ id, kind, sessionId, text, at }): InboxItem => {
    const summary = oneLine(
      [OUTCOME_WORDS[kind], kind === 'finished' ? gistOf(text) : text].filter(Boolean).join(': '),
      SUMMARY_LENGTH,
    );
    return { id, kind, key: id, ...about(sessionId), summary, blocks: false, at };
  });
  const feedback = pullRequests.flatMap(({ alerts, number, title, sessionId, workspaceId }) =>
    alerts.map(({ id, kind, summary, at }): InboxItem => {
      const from = { sessionId, workspaceId, title: byId.get(sessionId ?? '')?.title ?? title };
      return { id, kind, key: id, ...from, summary: `#${number} · ${summary}`, blocks: false, at };
    }),
  );
  return [...requests, ...dialogs, ...needs, ...results, ...feedback].sort(mostPressingFirst);
}
