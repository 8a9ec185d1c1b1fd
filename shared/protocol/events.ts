import * as z from 'zod';
import { RecordId } from '../contract/ids';
import { Origin } from '../contract/origin';
import { Approval } from '../features/approvals/model';
import { StoredPreferences } from '../features/preferences/model';
import { Rule } from '../features/rules/model';
import { Session } from '../features/sessions/model';
import { Task, TaskEntry } from '../features/tasks/model';
import { Turn } from '../features/turns/model';
import { Workspace } from '../features/workspaces/model';
import { Worktree } from '../features/worktrees/model';

/** A `saved` event carries the whole record, so applying one twice is harmless. */
export const CockpitEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('workspace.saved'), workspace: Workspace }),
  z.object({ type: z.literal('workspace.removed'), id: RecordId }),
  z.object({ type: z.literal('session.saved'), session: Session }),
  z.object({ type: z.literal('session.removed'), id: RecordId, workspaceId: RecordId.nullable().default(null) }),
  z.object({ type: z.literal('approval.saved'), approval: Approval }),
  z.object({ type: z.literal('turn.saved'), turn: Turn }),
  z.object({ type: z.literal('rule.saved'), rule: Rule }),
  z.object({ type: z.literal('rule.removed'), id: RecordId }),
  z.object({ type: z.literal('worktree.saved'), worktree: Worktree }),
  z.object({ type: z.literal('task.saved'), task: Task, entry: TaskEntry.nullable() }),
  z.object({ type: z.literal('task.removed'), id: RecordId, workspaceId: RecordId.nullable() }),
  z.object({ type: z.literal('integrations.changed') }),
  z.object({ type: z.enum(['job.changed', 'run.changed', 'schedule.changed', 'operation.changed']), id: RecordId }),
  /** A session has something to report on a task of another cockpit. */
  z.object({ type: z.literal('relay.changed'), sessionId: RecordId }),
  z.object({ type: z.literal('agents.changed') }),
  z.object({ type: z.literal('phone.changed') }),
  z.object({ type: z.literal('preferences.saved'), preferences: StoredPreferences }),
]);
export type CockpitEvent = z.infer<typeof CockpitEvent>;

export const LoggedEvent = z.object({
  seq: z.number(),
  at: z.number(),
  /** Null for one that was stored without. */
  origin: Origin.nullable().default(null),
  event: CockpitEvent,
});
export type LoggedEvent = z.infer<typeof LoggedEvent>;
