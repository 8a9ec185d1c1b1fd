import { relative } from 'node:path';
import * as z from 'zod';
import { abridge } from '../../../shared/features/approvals/abridge';
import {
  Approval,
  CHANGE_VERBS,
  RequestEvidence,
  WhyAsked,
  type ApprovalRecord,
  type FileChange,
  type RequestDetail,
} from '../../../shared/features/approvals/model';
import { describeOutcome, Outcome } from '../../../shared/features/approvals/outcome';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import { Binding } from '../../agents/identity/verify';
import { AgentRequest, type Answer } from '../../agents/requests';
import { isWithin } from '../../foundation/files/files';
import type { SessionRow } from '../sessions/session-row';
import { unwrapShell } from './shell/command-line';

const SUMMARY_LENGTH = 200;

export const ApprovalRow = Approval.omit({
  abridged: true,
  kind: true,
  summary: true,
  script: true,
  subagent: true,
  unsentReason: true,
  takesReason: true,
  takesStop: true,
  takesEdit: true,
  grants: true,
}).extend({
  /** For a large request, whose body is stored apart: its summary. */
  abridgedAs: z.string().nullable(),
  binding: Binding,
  request: AgentRequest,
  evidence: RequestEvidence.nullable(),
  outcome: Outcome.nullable(),
  whyAsked: WhyAsked.nullable(),
  parked: z.boolean(),
  /** Saved before the first byte of the decision leaves. After a crash it tells "never sent" from "may have been". */
  dispatched: z.boolean(),
  /** The operator cancelled the turn that asks. */
  turnCancelled: z.boolean(),
});
export type ApprovalRow = z.infer<typeof ApprovalRow>;

/** Takes back a decision that never reached the agent. */
export const UNDECIDED = {
  state: 'pending',
  decision: null,
  decidedAt: null,
  rule: null,
  device: null,
  integration: null,
  grant: null,
  answers: null,
  editedCommand: null,
  reason: null,
  stop: false,
} as const;

/** What the agent is sent of a request that was decided. */
export function answerOf({ decision, reason, answers, editedCommand, stop, grant }: ApprovalRow): Answer {
  return { decision: decision ?? 'deny', reason: stop ? null : reason, answers, editedCommand, stop, grant };
}

/** Whether the conversation that asks is the one that the evidence verifies. */
export const isProven = ({ evidence, binding }: Pick<ApprovalRow, 'evidence' | 'binding'>): boolean =>
  evidence?.identity.outcome === 'verified' && evidence.identity.nativeId === binding.nativeId;

function describeFile({ change, path }: FileChange, cwd: string): string {
  return `${CHANGE_VERBS[change]} ${isWithin(cwd, path) ? relative(cwd, path) : path}`;
}

function describe(detail: RequestDetail, cwd: string): string {
  switch (detail.kind) {
    case 'command':
      // Two lines must not read as one command.
      return unwrapShell(detail.command).split('\n').filter(Boolean).join(' ↵ ');
    case 'edit':
      return detail.files.map((file) => describeFile(file, cwd)).join(', ');
    case 'question':
      return detail.questions.map(({ text }) => text).join(' ');
    case 'plan':
      return `Plan: ${detail.text.replace(/^[#\s]+/, '')}`;
    case 'trust':
      return 'Trust this repository?';
    case 'tool':
      return `${detail.server ? `${detail.server}: ` : ''}${detail.tool} ${JSON.stringify(detail.input)}`;
  }
}

export function summarise({ detail, cwd }: Pick<ApprovalRow, 'detail' | 'cwd'>): string {
  // Blanks go first, or enough of them would push the rest out with no ellipsis.
  const text = describe(detail, cwd).replace(/[\t\n\p{Zs}]+/gu, ' ');
  return oneLine(revealInvisible(text.slice(0, 10 * SUMMARY_LENGTH)), SUMMARY_LENGTH);
}

function scriptOf(detail: RequestDetail): Pick<Approval, 'script'> {
  if (detail.kind !== 'command') return {};
  const script = unwrapShell(detail.command);
  return script === detail.command ? {} : { script };
}

/** A stop carries no reason: neither Claude Code nor Codex would pass it on to the model. */
const isReasonUnsent = ({ state, stop }: ApprovalRow): boolean =>
  state === 'withdrawn' || state === 'answered_elsewhere' || stop;

/** As lists, events and results carry it: a large one is abridged. */
export function toApproval(row: ApprovalRow): Approval {
  const { subagent, takes, grants } = row.request;
  const { kind } = row.detail;
  return Approval.parse({
    ...row,
    kind,
    summary: row.abridgedAs ?? summarise(row),
    otherRules: row.otherRules?.length ? row.otherRules : undefined,
    whyAsked: row.whyAsked ?? undefined,
    parked: row.parked || undefined,
    ...(row.abridgedAs === null ? scriptOf(row.detail) : { detail: abridge(row.detail), abridged: true }),
    outcome: describeOutcome(row.outcome, row.decision),
    ...(isReasonUnsent(row) ? { reason: null, unsentReason: row.reason } : { unsentReason: null }),
    subagent: subagent?.type ?? null,
    takesReason: takes.includes('reason'),
    takesStop: takes.includes('stop'),
    takesEdit: takes.includes('edit') && kind === 'command',
    grants,
  } satisfies Approval);
}

function decidedBy({ state, rule, decision, integration }: ApprovalRow): ApprovalRecord['decidedBy'] {
  if (state === 'answered_elsewhere') return 'terminal';
  return rule ? 'rule' : decision && (integration ? 'integration' : 'operator');
}

export function toRecord(row: ApprovalRow, { agent, title }: SessionRow): ApprovalRecord {
  const { channel, tool, input } = row.request;
  return {
    ...toApproval(row),
    agent,
    sessionTitle: title,
    decidedBy: decidedBy(row),
    channel,
    pid: row.binding.process.pid,
    tool,
    input: row.abridgedAs === null ? input : {},
    evidence: row.evidence,
  };
}

/** Never abridged. `row` must have been read with its body. */
export const toWholeRecord = (row: ApprovalRow, session: SessionRow): ApprovalRecord =>
  toRecord({ ...row, abridgedAs: null }, session);

export const decidedWith = (answer: Answer, at: number): Partial<ApprovalRow> => ({
  state: 'decided',
  ...answer,
  decidedAt: at,
});
