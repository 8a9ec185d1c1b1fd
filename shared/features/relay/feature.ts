import * as z from 'zod';
import { defineCommand, type Command, type Declared } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { Done, SessionSelector } from '../../contract/fields';
import { SessionId } from '../../contract/ids';
import { Stall, Task, TaskBase, TaskDetail } from '../tasks/model';
import {
  BUNDLE_PART_BYTES,
  CommitId,
  MAX_BUNDLE_BYTES,
  MAX_STALL_LENGTH,
  MAX_WAITING_REPORTS,
  RelayedMessage,
  RelayedReport,
} from './model';

const Id = z.string().min(1).max(100);
const Folder = z.string().max(4096);
const Cursor = z.int().min(0);
const ShortStall = Stall.extend({ text: z.string().max(MAX_STALL_LENGTH) }).nullable();
/** `member` is the assignee's id with its host's name, as the task's record has it. */
const OnTask = z.strictObject({ task: Id, member: Id });
const OnSession = z.strictObject({ task: Id, session: Id });
const Base = TaskBase.extend({ commit: CommitId });

const betweenCockpits = <Input extends z.ZodObject, Output extends z.ZodType>(
  command: Declared<Input, Output> & Pick<Command, 'summary' | 'writes'>,
): Declared<Input, Output> => defineCommand({ ...command, devices: 'none', cli: null });

/** Called on the cockpit that owns a task, by the one that relays between it and an assignee elsewhere. */
export const ownerCommands = {
  'relay.offer': betweenCockpits({
    summary: 'Check that a task can be assigned on another host, and name the commits that it starts from.',
    input: z.strictObject({ task: Id, revision: z.int() }),
    output: z.object({ id: z.uuid(), cwd: Folder, base: Base.nullable(), commits: z.array(CommitId).max(64) }),
  }),
  'relay.assign': betweenCockpits({
    summary: 'Assign a task to a session on another host.',
    writes: true,
    input: OnTask.extend({
      revision: z.int(),
      label: z.string().max(300),
      base: Base.nullable(),
      toMerge: z.array(CommitId),
    }),
    output: Task,
  }),
  'relay.take': betweenCockpits({
    summary: 'Apply a report, once. While its commit is missing, it names the folder that wants it instead.',
    writes: true,
    input: OnTask.extend({ report: RelayedReport, problem: z.string().optional() }),
    output: z.object({ wantedIn: Folder.nullable() }),
  }),
  'relay.poll': betweenCockpits({
    summary: 'Give a task as it is now, with the assignee’s messages after the given one. Null once it is deleted.',
    writes: true,
    input: OnTask.extend({ received: Cursor, stall: ShortStall }),
    output: z.object({ task: TaskDetail.nullable(), messages: z.array(RelayedMessage) }),
  }),
};

/** Called on the assignee's host. */
export const assigneeHostCommands = {
  'relay.member': betweenCockpits({
    summary: 'Check that a session can take a task.',
    input: z.strictObject({ session: SessionSelector }),
    output: z.object({ id: z.uuid(), label: z.string().max(200), cwd: Folder }),
  }),
  'relay.reports': betweenCockpits({
    summary: 'Give a session’s reports that the task’s cockpit has not taken yet.',
    input: OnSession,
    output: z.object({
      cwd: Folder,
      received: Cursor,
      stall: ShortStall,
      reports: z.array(RelayedReport).max(MAX_WAITING_REPORTS),
    }),
  }),
  'relay.deliver': betweenCockpits({
    summary: 'Keep a copy of a task for its assignee, send it each new message once, and drop the taken reports.',
    writes: true,
    input: OnSession.extend({
      member: Id,
      copy: TaskDetail.nullable(),
      messages: z.array(RelayedMessage),
      taken: Cursor,
    }),
    output: Done,
  }),
};

const InFolder = z.strictObject({ cwd: Folder });
const OneBundle = z.strictObject({ bundle: z.uuid() });
const Offset = z.int().min(0).max(MAX_BUNDLE_BYTES);
const Part = z.base64().max((BUNDLE_PART_BYTES / 3) * 4);
const Commits = z.array(CommitId).max(400);

/** How commits travel between two repositories. No branch, index or file of either changes. */
export const bundleCommands = {
  'bundle.want': betweenCockpits({
    summary: 'Say whether a repository has a commit, and name some that it has. Null outside a repository.',
    input: InFolder.extend({ commit: CommitId }),
    output: z.object({ state: z.enum(['missing', 'present', 'merged']), has: Commits }).nullable(),
  }),
  'bundle.make': betweenCockpits({
    summary: 'Make a git bundle of a commit, for a repository that has the given ones.',
    writes: true,
    input: InFolder.extend({ ...OneBundle.shape, commit: CommitId, has: Commits }),
    output: z.object({ bytes: Offset }),
  }),
  'bundle.read': betweenCockpits({
    summary: 'Read a part of a bundle.',
    input: OneBundle.extend({ offset: Offset }),
    output: z.object({ part: Part }),
  }),
  'bundle.write': betweenCockpits({
    summary: 'Write a part of a bundle.',
    writes: true,
    input: OneBundle.extend({ offset: Offset, part: Part }),
    output: Done,
  }),
  'bundle.fetch': betweenCockpits({
    summary: 'Check a bundle, and take its commit into a repository.',
    writes: true,
    input: InFolder.extend({ ...OneBundle.shape, commit: CommitId }),
    output: Done,
  }),
  'bundle.delete': betweenCockpits({ summary: 'Delete a bundle.', writes: true, input: OneBundle, output: Done }),
};

export const relayContract = defineContract({
  commands: { ...ownerCommands, ...assigneeHostCommands, ...bundleCommands },
  events: [
    // A session has something to report on a task of another cockpit.
    z.object({ type: z.literal('relay.changed'), sessionId: SessionId }),
  ],
  errors: {
    UNRELATED_REPOSITORY: 'The task’s folder and the agent’s are not clones of one repository.',
  },
});
