import { stripVTControlCharacters } from 'node:util';
import {
  placeOf,
  VERDICT_WORDS,
  type Check,
  type Comment,
  type Report,
} from '../../../shared/features/pull-requests/model';
import { QUOTE_WARNING, quoted } from '../../../shared/lib/quote';
import { paragraphs, plural } from '../../../shared/lib/text';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { failedChecks } from './alerts';
import type { Gh } from './gh';
import { parseAddress } from './repository';

/** In characters. At three bytes each they still fit in one turn. */
const MAX_QUOTED = 24_000;
const MAX_LOGS = 5;
const MAX_LOG = 12_000;
const MAX_THREAD = 6_000;

export interface Message {
  text: string;
  /** The reviews and comments in it. */
  keys: string[];
}

/** A job's log up to its last error, since the clean-up steps that follow say nothing of the cause. */
export function failingPart(log: string): string {
  const error = log.lastIndexOf('##[error]');
  const end = error < 0 ? -1 : log.indexOf('\n', error);
  const part = (end < 0 ? log : log.slice(0, end)).slice(-10 * MAX_LOG);
  return stripVTControlCharacters(part).replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, '');
}

async function describeFailure(gh: Gh, report: Report, check: Check, limit: number): Promise<string> {
  const { host, owner, name } = parseAddress(report.url);
  const about = quoted([check.name, check.url, check.summary].filter(Boolean).join('\n'), limit / 4);
  if (check.job === null) return `A check outside GitHub Actions, whose log I do not have:\n${about}`;
  const log = await gh.api(host, `repos/${owner}/${name}/actions/jobs/${check.job}/logs`).catch((error: unknown) => {
    // GitHub deletes old logs, and a job that could not start has none.
    if (!/HTTP 4(04|10)/.test(toFailure(error).message)) throw error;
  });
  const end = log ? `Its log:\n${quoted(failingPart(log), (limit * 3) / 4, 'end')}` : 'GitHub has no log of it.';
  return `A check:\n${about}\n${end}`;
}

export async function checksMessage(gh: Gh, report: Report): Promise<Message> {
  const failed = failedChecks(report);
  if (failed.length === 0) throw new CockpitError('NOTHING_TO_SEND', `No check of #${report.number} has failed.`);
  const shown = failed.slice(0, MAX_LOGS);
  const parts = [];
  // GitHub's secondary rate limit counts requests that are made at once.
  for (const check of shown)
    parts.push(await describeFailure(gh, report, check, Math.min(MAX_LOG, MAX_QUOTED / shown.length)));
  const text = paragraphs(
    `${plural(failed.length, 'check')} failed on pull request #${report.number}, at commit ${report.head.slice(0, 7)}. Find the cause and fix it.`,
    QUOTE_WARNING,
    ...parts,
    failed.length > shown.length && `For the others, run: gh pr checks ${report.url}`,
  );
  return { text, keys: [] };
}

/** Each review that says something, and each unresolved thread. */
export function remarksOf({ reviews, threads }: Report): Message[] {
  const remark = (heading: string[], comments: Comment[]): Message => ({
    text: [...heading, ...comments.map(({ author, text }) => `${author}: ${text}`)].join('\n'),
    keys: comments.map(({ key }) => key),
  });
  return [
    ...reviews
      .filter(({ text, verdict }) => text && verdict !== 'dismissed')
      .map((review) => remark([], [{ ...review, author: `${review.author} ${VERDICT_WORDS[review.verdict]}` }])),
    ...threads
      .filter(({ resolved }) => !resolved)
      .map((each) => remark([placeOf(each) + (each.outdated ? ' (changed since)' : '')], each.comments)),
  ];
}

/** The remarks that the agent has not been sent, or all of them again if it has. */
export function reviewMessage(report: Report, sent: string[]): Message {
  const all = remarksOf(report);
  if (all.length === 0) throw new CockpitError('NOTHING_TO_SEND', `#${report.number} has no open review comments.`);
  const fresh = all.filter(({ keys }) => keys.some((key) => !sent.includes(key)));
  const wanted = (fresh.length > 0 ? fresh : all).map(({ text, keys }) => ({ text: quoted(text, MAX_THREAD), keys }));
  let length = 0;
  const fitting = wanted.filter(({ text }) => (length += text.length) <= MAX_QUOTED);
  const left = wanted.length - fitting.length;
  const text = paragraphs(
    `Pull request #${report.number} has review comments. Make the changes to the code that are right, and tell me of any that you disagree with.`,
    QUOTE_WARNING,
    ...fitting.map((each) => each.text),
    left > 0 && `${left} more did not fit in this message. They are at ${report.url}`,
  );
  return { text, keys: fitting.flatMap(({ keys }) => keys) };
}
