import type { Statistics } from '../../../shared/features/approvals/history';
import type { Approval, ApprovalRecord, RequestDetail } from '../../../shared/features/approvals/model';
import { asCommandLine, describeMatch, type Rule } from '../../../shared/features/rules/model';
import { duration, oneLine, paragraphs, plural } from '../../../shared/lib/text';
import { fields, list, table, type Presenters } from './output';

const when = (at: number): string => new Date(at).toLocaleString('sv');

function showDetail(detail: RequestDetail): string {
  switch (detail.kind) {
    case 'command':
      return [
        detail.command,
        ...Object.entries(detail.options).map(([name, value]) => `(${name}: ${JSON.stringify(value)})`),
      ].join('\n');
    case 'edit':
      return detail.files
        .flatMap(({ change, path, movedTo, diff }) => [
          `${change} ${path}${movedTo ? ` (moves to ${movedTo})` : ''}`,
          ...diff,
        ])
        .join('\n');
    case 'question':
      return detail.questions
        .flatMap(({ text, options }) => [
          text,
          ...options.map(({ label, description }) => `  ${label}: ${description}`),
        ])
        .join('\n');
    case 'plan':
    case 'trust':
      return detail.text;
    case 'tool':
      return `${detail.server ? `${detail.server}: ` : ''}${detail.tool} ${JSON.stringify(detail.input, null, 2)}`;
  }
}

function howToAnswer({ id, fingerprint, detail, grants }: Approval): string[] {
  const verb = detail.kind === 'question' ? 'answer --answer TEXT' : 'allow|deny';
  return [
    `To answer: wheelhouse approval ${verb} ${id} --fingerprint ${fingerprint}`,
    ...grants.map((grant) => `With --grant ${grant.id}: ${grant.label}`),
  ];
}

function showApproval(record: ApprovalRecord): string {
  const { state, detail, hints, rule, evidence } = record;
  const head = fields({
    Request: record.id,
    Session: `${oneLine(record.sessionTitle, 80)} (${record.agent}${record.subagent ? `, ${record.subagent} subagent` : ''})`,
    Identity: evidence && `${evidence.identity.outcome}, pid ${record.pid}`,
    Folder: record.cwd,
    Asked: when(record.createdAt),
    Why: 'description' in detail ? detail.description : null,
    State: state + (record.setAside && state === 'pending' ? ', set aside' : ''),
    'Decided by': rule ? `the rule ${rule.text}` : record.decidedBy,
    'On the device': record.device?.name,
    Outcome: record.outcome,
    Reason: record.reason,
    'Reason, not sent': record.unsentReason,
    Answers: record.answers?.join('; '),
    'Edited to': record.editedCommand,
    Fingerprint: record.fingerprint,
  });
  const parts = [
    [head, ...hints.map((hint) => `! ${hint}`)],
    [showDetail(detail)],
    ...(state === 'pending' ? [howToAnswer(record)] : []),
  ];
  return parts.map((lines) => lines.join('\n')).join('\n\n');
}

/** An edited command comes first, since it is the one that was allowed. */
const requestText = ({ summary, editedCommand }: Approval, limit: number): string =>
  editedCommand === null
    ? oneLine(summary, limit)
    : `${oneLine(editedCommand.replaceAll('\n', ' ↵ '), limit)} (edited from: ${oneLine(summary, limit)})`;

const listApprovals = list<Approval>(
  ['ID', 'STATE', 'KIND', 'REQUEST'],
  (approval) => {
    const { id, state, setAside, stale, kind } = approval;
    const word = setAside && state === 'pending' ? 'set aside' : state;
    return [id, word + (stale ? ' (stale)' : ''), kind, requestText(approval, 200)];
  },
  'Nothing is waiting.',
);

function showStatistics({ days, repeated }: Statistics): string {
  const perDay = days.map(({ start, asked, byRule, waitedMs }) => [
    when(start).slice(0, 10),
    String(asked),
    String(byRule),
    duration(waitedMs),
  ]);
  const repeats = repeated.map(({ count, waitedMs, summary, id }) => [String(count), duration(waitedMs), id, summary]);
  return [
    table([['DAY', 'ASKED', 'BY RULE', 'WAITED'], ...perDay]),
    ...(repeats.length > 0
      ? [table([['TIMES', 'WAITED', 'LATEST', 'REQUEST'], ...repeats]), 'To make a rule: wheelhouse rule draft LATEST']
      : []),
  ].join('\n\n');
}

const listRules = list<Rule>(
  ['ID', 'DECISION', 'MATCHES', 'AGENTS', 'IN', 'UNTIL'],
  ({ id, decision, match, agents, roots, sessionId, expiresAt }) => [
    id,
    decision,
    describeMatch(match),
    agents.join(', ') || 'all',
    roots.join(', '),
    [expiresAt && when(expiresAt), sessionId && 'its session ends'].filter(Boolean).join(' or '),
  ],
  'No rules, so every request comes to the queue. See: wheelhouse rule add --help',
);

export const QUEUE_PRESENTERS: Presenters = {
  'approval.list': (approvals) =>
    paragraphs(
      listApprovals(approvals),
      approvals.some(({ state }) => state === 'pending') && 'To read and answer one: wheelhouse approval show ID',
    ),
  'approval.show': showApproval,
  'approval.allow': ({ summary, editedCommand }) => `Allow was saved for: ${editedCommand ?? summary}`,
  'approval.deny': ({ summary, sessionId, unsentReason }) =>
    paragraphs(
      `Deny was saved for: ${summary}`,
      unsentReason && `A stop carries no reason, so yours was not sent. To send it: wheelhouse send ${sessionId} TEXT`,
    ),
  'approval.answer': ({ summary }) => `Your answer was saved for: ${summary}`,
  'approval.set-aside': ({ summary }) => `Set aside, and still pending: ${summary}`,
  'approval.bring-back': ({ summary }) => `Back in the queue: ${summary}`,
  'approval.history': list(
    ['ID', 'ASKED', 'AGENT', 'OUTCOME', 'BY', 'REQUEST'],
    (record) => {
      const { id, createdAt, agent, outcome, state, decidedBy, device } = record;
      const by = device ? `${decidedBy} on ${device.name}` : (decidedBy ?? '');
      return [id, when(createdAt), agent, outcome ?? state, by, requestText(record, 80)];
    },
    'No request was found.',
  ),
  'approval.stats': showStatistics,
  'rule.add': (rule) => listRules([rule]),
  'rule.list': listRules,
  'rule.remove': ({ match }) => `Removed the rule: ${describeMatch(match)}`,
  'rule.test': ({ decision, reason }) => `${decision}: ${reason}`,
  'rule.pause': () => 'The rules are paused. Every request comes to the queue.',
  'rule.resume': () => 'The rules apply again.',
  'rule.draft': ({ root, agent, match }) =>
    asCommandLine([
      'wheelhouse',
      'rule',
      'add',
      '--cwd',
      root,
      '--agent',
      agent,
      ...(match.kind === 'edit' ? ['--edit', match.pattern] : ['--', ...match.argv]),
    ]),
  'rule.preview': ({ examined, matched, latest }) =>
    [
      `It matches ${matched} of the last ${plural(examined, 'request')}.`,
      ...latest.map(({ createdAt, summary }) => `${when(createdAt)}  ${summary}`),
    ].join('\n'),
};
