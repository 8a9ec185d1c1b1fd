import type { Origin } from '../../../shared/contract/origin';
import type { Integration } from '../../../shared/features/integrations/model';
import type { Task, TaskDetail } from '../../../shared/features/tasks/model';
import { deedOf, needOf, obstacleOf, standingOf, validResult } from '../../../shared/features/tasks/state';
import type { ChangedFile, Worktree } from '../../../shared/features/worktrees/model';
import { oneLine, paragraphs, plural } from '../../../shared/lib/text';
import type { LoggedEvent } from '../../../shared/protocol/events';
import { describeLosses } from '../../core/worktrees/losses';
import { bulleted, fields, list, table, type Presenters } from './output';

function speaker(origin: Origin | null): string {
  if (origin?.kind === 'operator' && origin.device) return `operator on ${origin.device.name}`;
  return origin?.kind === 'integration' ? origin.name : (origin?.kind ?? 'cockpit');
}

/** The command that answers what a task waits with. */
function nextStep(task: Task): string | null {
  const { ref, revision, questions, plan, status } = task;
  const result = validResult(task);
  const accept = `task accept ${ref} --revision ${revision} --result ${result?.id}${result?.commit ? ` --commit ${result.commit.slice(0, 12)}` : ''}`;
  const steps = {
    question: `task answer ${ref} ${questions[0]?.id} TEXT`,
    plan: `task approve-plan ${ref} ${plan?.id}`,
    stuck: `task retry ${ref} --revision ${revision}`,
    result: accept,
  };
  const need = needOf(task);
  if (need) return `wheelhouse ${steps[need]}`;
  if (status === 'accepted' && result?.worktreeId && !task.merged && !task.step) return `wheelhouse task merge ${ref}`;
  return status === 'open' && !task.attempt && !task.step
    ? `wheelhouse task assign ${ref} SESSION --revision ${revision}`
    : null;
}

const showTask = (task: Task): string =>
  fields({
    Task: `${task.ref}  ${oneLine(task.title, 200)}`,
    Id: task.id,
    Kind: task.purpose === 'automation' ? task.purpose : task.kind === 'task' ? null : task.kind,
    State: standingOf(task).word,
    Reason: task.status === 'open' ? obstacleOf(task) : null,
    Revision: task.revision,
    Attempt: task.attempt && `${task.attempt.id}, by the session ${task.attempt.sessionId}`,
    Result:
      task.result && `${task.result.id}${task.result.voided ? ' (void)' : ''}  ${oneLine(task.result.summary, 100)}`,
    Commit: task.result?.commit,
    Question: task.questions[0] && oneLine(task.questions[0].text, 200),
    Next: nextStep(task),
  });

const showDetail = (task: TaskDetail): string =>
  paragraphs(
    showTask(task),
    task.spec,
    bulleted('Constraints', [...task.inheritedConstraints, ...task.constraints]),
    bulleted('Acceptance criteria', task.criteria),
    task.timeline
      .map(
        (entry) =>
          `${new Date(entry.at).toLocaleString()}  ${speaker(entry.origin)} ${deedOf(entry)} [${entry.id}]${entry.text && `\n${entry.text.replace(/^(?=.)/gm, '    ')}`}`,
      )
      .join('\n'),
  );

function showFiles(files: ChangedFile[]): string {
  const heading = ({ path, movedFrom, change, added, removed }: ChangedFile): string =>
    `── ${movedFrom === null ? path : `${movedFrom} → ${path}`} (${change}, +${added} −${removed})`;
  return (
    paragraphs(
      ...files.map((file) => [heading(file), ...(file.diff ?? ['Binary, or too large to show.'])].join('\n')),
    ) || 'No changes.'
  );
}

const showWorktree = ({ id, path, branch, baseBranch, problem, pullRequest }: Worktree): string =>
  fields({ Worktree: path, Id: id, Branch: branch, From: baseBranch, Problem: problem, 'Pull request': pullRequest });

const describeGrants = (profiles: Integration['profiles']): string =>
  profiles.map(({ name, roots }) => `${name} in ${roots.join(', ')}`).join('; ') || 'none';

const showIntegration = ({ id, name, permissions, profiles, revokedAt }: Integration): string =>
  fields({
    Integration: name,
    Id: id,
    State: revokedAt === null ? null : 'revoked',
    Permissions: permissions.join(', ') || 'none',
    Profiles: describeGrants(profiles),
  });

export function eventRow({ seq, origin, event }: LoggedEvent): string[] {
  const about =
    event.type === 'task.saved'
      ? `${event.task.ref} ${event.entry?.kind ?? standingOf(event.task).word}`
      : event.type === 'session.saved'
        ? `${event.session.ref} ${event.session.process}, ${event.session.activity}`
        : '';
  return [String(seq), speaker(origin), event.type, about];
}

const VERBS = [
  ...(['create', 'assign', 'revise', 'request-review', 'pause', 'resume', 'retry', 'close', 'reopen'] as const),
  ...(['configure', 'split', 'comment', 'report', 'ask', 'plan', 'respond', 'review', 'answer'] as const),
  ...(['approve-plan', 'reject-plan', 'accept', 'merge'] as const),
];

export const TASK_PRESENTERS: Presenters = {
  ...Object.fromEntries(VERBS.map((verb) => [`task.${verb}`, showTask])),
  'goal.create': showTask,
  'task.show': showDetail,
  'task.delete': ({ ref }) => `Deleted ${ref}.`,
  'task.changes': ({ files, otherWork, fingerprint }) =>
    paragraphs(
      bulleted('Other work that a merge would bring along', otherWork),
      otherWork.length > 0 && `Fingerprint: ${fingerprint}`,
      showFiles(files),
    ),
  'task.list': list(
    ['REF', 'REVISION', 'KIND', 'STATE', 'TITLE'],
    (task) => [
      task.ref,
      String(task.revision),
      task.purpose === 'automation' ? task.purpose : task.kind,
      standingOf(task).word,
      oneLine(task.title, 60),
    ],
    'No tasks. See: wheelhouse task create --help',
  ),
  'task.members': ({ members, profiles }) =>
    paragraphs(
      members.length === 0
        ? 'No agent works in this workspace.'
        : table([
            ['REF', 'AGENT', 'ROLE', 'STATE', 'TITLE'],
            ...members.map(({ ref, agent, role, state, title }) => [ref, agent, role ?? '', state, oneLine(title, 60)]),
          ]),
      profiles.length === 0
        ? 'It has no launch profiles.'
        : table([['PROFILE', 'NOTES'], ...profiles.map(({ name, notes }) => [name, oneLine(notes, 100)])]),
    ),
  'changes.show': ({ files, commits, uncommitted, fingerprint }) =>
    paragraphs(
      bulleted('Commits', commits),
      uncommitted > 0 && `Not committed: ${plural(uncommitted, 'file')}`,
      showFiles(files),
      files.length + commits.length + uncommitted > 0 && `Fingerprint: ${fingerprint}`,
    ),
  'changes.comment': ({ id }) => `Sent as the turn ${id}.`,
  'changes.commit': ({ commit }) => `Committed ${commit}.`,
  'worktree.list': list(
    ['BRANCH', 'FROM', 'FOLDER', 'PROBLEM'],
    ({ branch, baseBranch, path, problem }) => [branch, baseBranch ?? '', path, problem ?? ''],
    'No worktrees. Make one with: wheelhouse session new --worktree',
  ),
  'worktree.show': ({ losses, ...worktree }) =>
    paragraphs(
      showWorktree(worktree),
      losses &&
        (losses.fingerprint ? `Removing it would lose:\n${describeLosses(losses)}` : 'Removing it would lose nothing.'),
    ),
  'worktree.merge': ({ branch, commit }) => `Merged. ${branch} is now at ${commit}.`,
  'worktree.pr': ({ url }) => url,
  'worktree.remove': ({ branch, problem }) => `${branch}: ${problem}`,
  capabilities: ({ caller, workspace, permissions, profiles, commands }) =>
    paragraphs(
      fields({
        Caller: caller,
        Workspace: workspace?.path,
        ...(caller === 'integration' && {
          Permissions: permissions.join(', ') || 'none',
          Profiles: describeGrants(profiles),
        }),
      }),
      `Commands: ${commands.join(' ')}`,
    ),
  'integration.create': ({ token, ...integration }) =>
    paragraphs(
      showIntegration(integration),
      token ? `Its token, which is not shown again:\n${token}` : 'Its token was shown when it was created.',
    ),
  'integration.update': showIntegration,
  'integration.revoke': showIntegration,
  'integration.list': list(
    ['NAME', 'STATE', 'PERMISSIONS'],
    ({ name, revokedAt, permissions }) => [name, revokedAt === null ? 'in force' : 'revoked', permissions.join(', ')],
    'No integrations. See: wheelhouse integration create --help',
  ),
  'events.list': ({ events, cursor }) => paragraphs(table(events.map(eventRow)), `Continue with: --after ${cursor}`),
  'events.ack': ({ cursor }) => `Acknowledged up to ${cursor}.`,
};
