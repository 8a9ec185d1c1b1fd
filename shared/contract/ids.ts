import * as z from 'zod';

/** The id or ref of a record. One that comes from a host gets that host's name in front, as `build:@3`. */
export const RecordId = z.string();

/** An id of one kind of record. Text from outside can be one, but an id of another kind cannot. */
export type Id<Kind extends string> = string & { readonly kind?: Kind };
export const idOf = <Kind extends string>(): z.ZodType<Id<Kind>, string> => RecordId;

export const WorkspaceId = idOf<'workspace'>();
export type WorkspaceId = z.infer<typeof WorkspaceId>;
export const WorktreeId = idOf<'worktree'>();
export type WorktreeId = z.infer<typeof WorktreeId>;
export const SessionId = idOf<'session'>();
export type SessionId = z.infer<typeof SessionId>;
export const TurnId = idOf<'turn'>();
export type TurnId = z.infer<typeof TurnId>;
export const ApprovalId = idOf<'approval'>();
export type ApprovalId = z.infer<typeof ApprovalId>;
export const RuleId = idOf<'rule'>();
export type RuleId = z.infer<typeof RuleId>;
export const TaskId = idOf<'task'>();
export type TaskId = z.infer<typeof TaskId>;

/** The id of a session that may be on another host than the record that names it. */
export const MemberId: z.ZodType<SessionId, string> = z.string();

/** Only on a record that comes from a host. */
export const HostLabel = z.string().optional();
export const FROM_HOST = {
  host: HostLabel,
  /** Set in a list while its host is not connected. */
  stale: z.boolean().optional(),
};
