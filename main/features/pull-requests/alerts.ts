import { randomUUID } from 'node:crypto';
import {
  isOpen,
  VERDICT_WORDS,
  type Alert,
  type Check,
  type FeedbackKind,
  type Report,
  type Review,
} from '../../../shared/features/pull-requests/model';
import { listed, oneLine } from '../../../shared/lib/text';

const SUMMARY_LENGTH = 200;

export const failedChecks = ({ checks }: Report): Check[] => checks.filter(({ state }) => state === 'failed');

/** The user's own are left out, since their agents reply under the same login. */
const othersReviews = ({ reviews }: Report): Review[] =>
  reviews.filter(({ isOwn, verdict }) => !isOwn && verdict !== 'dismissed');

function describeReview({ threads }: Report, { author, verdict, text }: Review): string {
  const comments = threads.flatMap((thread) => (thread.resolved ? [] : thread.comments));
  const said = text || comments.findLast((comment) => comment.author === author)?.text;
  return [`${author} ${VERDICT_WORDS[verdict]}`, said].filter(Boolean).join(': ');
}

/**
 * The alerts that stand after a look at GitHub: one for each kind. A failure or a review alerts once, on the first look
 * that shows it, and a failure's alert goes when nothing fails any more.
 */
export function alertsAfter(standing: Alert[], before: Report | undefined, report: Report, now: number): Alert[] {
  if (!isOpen(report)) return [];
  const known = new Set(before && [...failedChecks(before), ...before.reviews].map(({ key }) => key));
  const isNew = ({ key }: { key: string }): boolean => !known.has(key);
  function alert(kind: FeedbackKind, news: string | undefined): Alert[] {
    const last = standing.filter((each) => each.kind === kind);
    return news ? [{ id: randomUUID(), at: now, ...last[0], kind, summary: oneLine(news, SUMMARY_LENGTH) }] : last;
  }
  const failed = failedChecks(report);
  const isFailing = failed.some(isNew) || (failed.length > 0 && standing.some(({ kind }) => kind === 'checks'));
  const review = othersReviews(report).findLast(isNew);
  return [
    ...(isFailing ? alert('checks', `${listed(failed.map(({ name }) => name))} failed`) : []),
    ...alert('review', review && describeReview(report, review)),
  ];
}
