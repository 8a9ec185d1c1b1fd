import { fields, list, table, when, type Printer } from '../../contract/print';
import { duration, oneLine } from '../../lib/text';
import {
  describeParked,
  describeRules,
  type Approval,
  type ApprovalRecord,
  type RequestDetail,
  type Statistics,
} from './model';
import { describeMatch, type Rule } from './rule';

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

const marksOf = ({ state, parked, setAside }: Approval): string[] =>
  state === 'pending' ? [...(parked ? ['parked'] : []), ...(setAside ? ['set aside'] : [])] : [];

function stateOf(approval: Approval): string {
  const { state, decision, answers } = approval;
  if (state !== 'delivered') return marksOf(approval).join(', ') || state;
  return answers ? 'answered' : decision === 'allow' ? 'allowed' : 'denied';
}

function howToAnswer({ id, fingerprint, detail, grants, parked }: Approval): string[] {
  const verb = detail.kind === 'question' ? 'answer --answer TEXT' : 'allow|deny';
  return [
    ...(parked ? [describeParked(detail)] : []),
    `To answer: wheelhouse approval ${verb} ${id} --fingerprint ${fingerprint}`,
    ...grants.map((grant) => `With --grant ${grant.id}: ${grant.label}`),
  ];
}

export function showApproval(record: ApprovalRecord): string {
  const { state, detail, hints, rule, evidence } = record;
  const head = fields({
    Request: record.id,
    Session: `${oneLine(record.sessionTitle, 80)} (${record.agent}${record.subagent ? `, ${record.subagent} subagent` : ''})`,
    Identity: evidence && `${evidence.identity.outcome}, pid ${record.pid}`,
    Folder: record.cwd,
    Asked: when(record.createdAt),
    Why: 'description' in detail ? detail.description : null,
    State: [state, ...marksOf(record)].join(', '),
    'Decided by': rule ? describeRules(record) : record.decidedBy,
    Integration: record.integration,
    'Asked because': record.whyAsked?.reason,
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
export const requestText = ({ summary, editedCommand }: Approval, limit: number): string =>
  editedCommand === null
    ? oneLine(summary, limit)
    : `${oneLine(editedCommand.replaceAll('\n', ' ↵ '), limit)} (edited from: ${oneLine(summary, limit)})`;

export function listApprovals(approvals: Approval[], printer: Printer): string {
  function toRow(approval: Approval): string[] {
    const { id, sessionId, createdAt, stale, kind } = approval;
    const word = stateOf(approval) + (stale ? ' (stale)' : '');
    const age = duration(Math.max(0, printer.now - createdAt));
    return [id, printer.sessionName(sessionId), age, word, kind, requestText(approval, 200)];
  }
  return list(['ID', 'SESSION', 'AGE', 'STATE', 'KIND', 'REQUEST'], toRow, 'Nothing is waiting.')(approvals);
}

export function showStatistics({ days, repeated }: Statistics): string {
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
      ? [
          table([['TIMES', 'WAITED', 'LATEST', 'REQUEST'], ...repeats]),
          'For the rules that would help: wheelhouse rule suggest',
        ]
      : []),
  ].join('\n\n');
}

export const listRules = list<Rule>(
  ['ID', 'DECISION', 'MATCHES', 'AGENTS', 'IN', 'UNTIL'],
  ({ id, decision, match, agents, roots, sessionId, expiresAt }) => [
    id,
    decision,
    describeMatch(match),
    agents.join(', ') || 'all',
    roots.join(', '),
    [expiresAt && when(expiresAt), sessionId && 'its session ends'].filter(Boolean).join(' or '),
  ],
  'No rules, so every request comes to the inbox. See: wheelhouse rule starter',
);
