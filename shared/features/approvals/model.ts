import * as z from 'zod';
import { ApprovalId, FROM_HOST, RecordId, RuleId, SessionId } from '../../contract/ids';
import { NamedDevice } from '../../contract/origin';
import { Evidence, Identity } from '../sessions/model';

export const ApprovalState = z.enum([
  'pending',
  'decided',
  'delivered',
  'unconfirmed',
  'answered_elsewhere',
  'withdrawn',
]);
export type ApprovalState = z.infer<typeof ApprovalState>;

export const Decision = z.enum(['allow', 'deny']);
export type Decision = z.infer<typeof Decision>;

export const FileChange = z.object({
  path: z.string(),
  change: z.enum(['create', 'edit', 'delete']),
  movedTo: z.string().optional(),
  /** The lines of a unified diff, from its first `@@` on. */
  diff: z.array(z.string()),
});
export type FileChange = z.infer<typeof FileChange>;

export const CHANGE_VERBS = { create: 'Create', edit: 'Edit', delete: 'Delete' };

export const Question = z.object({
  id: z.string(),
  text: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
  multiple: z.boolean(),
  /** The agent itself asks it, for a permission. Only the operator may answer. */
  approves: z.literal(true).optional(),
});
export type Question = z.infer<typeof Question>;

export const Access = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('fetch'), url: z.string() }),
  z.object({ kind: z.literal('read'), paths: z.array(z.string()).min(1) }),
]);
export type Access = z.infer<typeof Access>;

/** What a card shows. Nothing in it is cut short, unless its request is `abridged`. */
export const RequestDetail = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('command'),
    command: z.string(),
    description: z.string().nullable(),
    /** The rest of the input, which may change how the command runs. */
    options: z.record(z.string(), z.unknown()),
    /** Set where the shell that runs it is not bash or its like. */
    shell: z.enum(['powershell', 'cmd']).optional(),
  }),
  z.object({ kind: z.literal('edit'), files: z.array(FileChange), description: z.string().optional() }),
  z.object({ kind: z.literal('question'), questions: z.array(Question) }),
  z.object({ kind: z.literal('plan'), text: z.string() }),
  /** Its question at start-up whether to trust a worktree, as its screen showed it. */
  z.object({ kind: z.literal('trust'), text: z.string() }),
  z.object({
    kind: z.literal('tool'),
    tool: z.string(),
    /** The MCP server that the tool belongs to. */
    server: z.string().optional(),
    input: z.unknown(),
    description: z.string().optional(),
    /** Set where the agent's adapter knows that this is all that the call does. */
    access: Access.optional(),
  }),
]);
export type RequestDetail = z.infer<typeof RequestDetail>;

/** A lasting change that the agent offers to make along with an Allow, in words that say exactly what it is. */
export const Grant = z.object({ id: z.string(), label: z.string() });
export type Grant = z.infer<typeof Grant>;

/** A rule as it read when it decided, since it may be removed later. */
export const DecidingRule = z.object({ id: RuleId, text: z.string() });
export type DecidingRule = z.infer<typeof DecidingRule>;

export const WhyAsked = z.object({ reason: z.string(), canDraft: z.boolean() });
export type WhyAsked = z.infer<typeof WhyAsked>;

// Stored events and receipts are parsed with this too, so a new field needs a migration of those.
export const Approval = z.object({
  id: ApprovalId,
  sessionId: SessionId,
  kind: z.string(),
  summary: z.string(),
  /** Covers the session, the asking process, this one request, its exact input and the files that it would write. */
  fingerprint: z.string(),
  state: ApprovalState,
  cwd: z.string(),
  /** The kind of subagent that asks, or null for the agent itself. */
  subagent: z.string().nullable(),
  detail: RequestDetail,
  /** It is large, so `detail`, `script` and a record's `input` may be cut or left out. `approval.show` has them whole. */
  abridged: z.literal(true).optional(),
  /** For a command that only hands a script to the system's shell, as all of Codex's do: that script, whole. */
  script: z.string().optional(),
  /** What deserves a second look. They are hints: having none proves nothing. */
  hints: z.array(z.string()),
  /** The operator has put it out of the way. It is still pending. */
  setAside: z.boolean(),
  /** Its agent ended while it waited. An Allow resumes the conversation. */
  parked: z.literal(true).optional(),
  decision: Decision.nullable(),
  /** The rule that decided; null when the operator did, or nobody. */
  rule: DecidingRule.nullable(),
  /** For a request with several parts: the rules that allowed the others. */
  otherRules: z.array(DecidingRule).optional(),
  /** Why no rule answered it, and whether one could be drafted that would. It follows the rules while the request waits. */
  whyAsked: WhyAsked.optional(),
  /** The paired device that the operator decided on, or null. */
  device: NamedDevice.nullable(),
  /** The name of the integration that answered its question. */
  integration: z.string().nullish(),
  /** What the operator told the agent along with a denial. */
  reason: z.string().nullable(),
  /** Guidance that the operator wrote and the agent was never given. */
  unsentReason: z.string().nullable(),
  /** Whether this agent can be told a reason. */
  takesReason: z.boolean(),
  /** Whether a denial can also end the agent's turn, and whether it did. */
  takesStop: z.boolean(),
  stop: z.boolean(),
  /** Whether the agent can run another command in this one's place, and the one that it was given. */
  takesEdit: z.boolean(),
  editedCommand: z.string().nullable(),
  /** What the agent offers, and the id of the one that the operator chose. */
  grants: z.array(Grant),
  grant: z.string().nullable(),
  /** The operator's answers, in the order of the questions. */
  answers: z.array(z.string()).nullable(),
  /** How it ended, in a sentence. */
  outcome: z.string().nullable(),
  createdAt: z.number(),
  decidedAt: z.number().nullable(),
  settledAt: z.number().nullable(),
  ...FROM_HOST,
});
export type Approval = z.infer<typeof Approval>;

/** What was known of the asking process when its request arrived. */
export const RequestEvidence = z.object({ identity: Identity, checks: z.array(Evidence) });

/** A request as the history keeps it. */
export const ApprovalRecord = Approval.extend({
  agent: z.string(),
  sessionTitle: z.string(),
  decidedBy: z.enum(['operator', 'rule', 'terminal', 'integration']).nullable(),
  /** The way that it came, the process that holds the conversation, and the agent's own words. */
  channel: z.string(),
  pid: z.number(),
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  evidence: RequestEvidence.nullable(),
});
export type ApprovalRecord = z.infer<typeof ApprovalRecord>;

export const Statistics = z.object({
  /** Oldest first, by the cockpit's own time zone. A wait counts for the day on which it began. */
  days: z.array(z.object({ start: z.number(), asked: z.number(), byRule: z.number(), waitedMs: z.number() })),
  /** The commands and edits that the operator was asked most often, each with its latest request. */
  repeated: z.array(z.object({ summary: z.string(), count: z.number(), waitedMs: z.number(), id: RecordId })),
});
export type Statistics = z.infer<typeof Statistics>;

/** Every rule that had a part in allowing a request. */
export const rulesOf = ({ rule, otherRules = [] }: Pick<Approval, 'rule' | 'otherRules'>): DecidingRule[] =>
  rule ? [rule, ...otherRules] : [];

/** As in "the rule: npm test …". */
export function describeRules(approval: Pick<Approval, 'rule' | 'otherRules'>): string {
  const texts = rulesOf(approval).map(({ text }) => text);
  return `the ${texts.length > 1 ? 'rules' : 'rule'}: ${texts.join('; ')}`;
}

export const describeParked = ({ kind }: RequestDetail): string =>
  `Its agent has ended. ${kind === 'question' ? 'Your answer resumes it' : 'Allow resumes it and permits this once'}.`;

/** The sessions that have a parked card. */
export const parkedSessions = (approvals: Approval[]): Set<string> =>
  new Set(approvals.flatMap(({ parked, state, sessionId }) => (parked && state === 'pending' ? sessionId : [])));
