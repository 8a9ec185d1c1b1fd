import type { CommandName, OutputOf } from '../../../shared/features';
import type { Verification } from '../../../shared/features/conversations/commands';
import type { Preferences } from '../../../shared/features/preferences/model';
import type { Session } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import type { AgentOption } from '../../../shared/features/transcripts/model';
import type { Turn } from '../../../shared/features/turns/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { oneLine, paragraphs } from '../../../shared/lib/text';
import { bulleted, fields, list, type Presenters } from './output';
import { BACKGROUND_PRESENTERS } from './present-background';
import { HOST_PRESENTERS } from './present-hosts';
import { PHONE_PRESENTERS } from './present-phone';
import { QUEUE_PRESENTERS } from './present-queue';
import { TASK_PRESENTERS } from './present-tasks';
import { WINDOW_PRESENTERS } from './present-window';

const stateText = (session: Session): string =>
  stateOf(session).word + (session.archivedAt === null ? '' : ', archived') + (session.stale ? ' (stale)' : '');

const showSession = (session: Session): string =>
  fields({
    Session: `${session.ref}  ${oneLine(session.title, 200)}`,
    Id: session.id,
    Agent: session.agent,
    Role: session.role,
    Folder: session.cwd,
    Branch: session.worktree?.branch,
    Worktree: session.worktree?.problem,
    State: stateText(session),
    Reason: session.reason,
    Mode: session.mode,
    Conversation: session.identity.nativeId && `${session.identity.nativeId} (${session.identity.outcome})`,
  });

const showWorkspace = ({ id, path, branch, setup, profiles }: Workspace): string =>
  fields({
    Workspace: path,
    Id: id,
    Branch: branch,
    'Set-up': setup || null,
    'Launch profiles': profiles.join(', ') || null,
  });

const showPreferences = ({ theme, launchAgent, launchMode, reapIdleMinutes, ...rest }: Preferences): string =>
  fields({
    Theme: theme,
    'Launch agent': launchAgent,
    'Launch mode': launchMode,
    'Stop idle sessions': reapIdleMinutes ? `after ${reapIdleMinutes} minutes` : 'never',
    Notifications: rest.notifications ? 'on' : 'off',
    Sound: rest.sound ? 'on' : 'off',
    Rules: rest.rulesPaused ? 'paused' : 'on',
    'Terminal theme': rest.terminalTheme,
    Font: `${rest.fontFamily || 'bundled'}, ${rest.fontSize} px`,
    'Runs at once': rest.maxRuns,
    'Start at login': rest.startAtLogin ? 'on' : 'off',
    Renderer: rest.renderer,
    Editor: rest.editor || 'automatic',
    'Terminal app': rest.terminalApp || 'automatic',
    'Delete archived sessions': rest.retentionDays ? `after ${rest.retentionDays} days` : 'never',
  });

function showTurn({ id, state, reason, origin, result, callback }: Turn): string {
  const tokens =
    result?.tokens && `${result.tokens.input} in (${result.tokens.cached} cached), ${result.tokens.output} out`;
  const deliveries = callback?.deliveries
    .map((each) => `${each.event} ${each.state}${each.lastError ? ` (${each.lastError})` : ''}`)
    .join(', ');
  const head = fields({
    Turn: id,
    State: state,
    Reason: reason,
    Origin: origin,
    Tokens: tokens,
    Callback: callback && `${callback.origin} ${deliveries}`,
  });
  return result?.message ? `${head}\n\n${result.message}` : head;
}

function showVerification({ outcome, nativeId, reason, evidence, candidates, history }: Verification): string {
  return [
    fields({ Identity: outcome, Conversation: nativeId, Reason: reason }),
    ...evidence.map(({ holds, text }) => `  ${holds === null ? '?' : holds ? '✓' : '✗'} ${text}`),
    ...candidates.map((each) => `Candidate ${each.nativeId} ${each.title ?? ''}`),
    ...history.map(
      (each) => `Bound ${new Date(each.since).toISOString()} to ${each.nativeId} (${each.source}, pid ${each.pid})`,
    ),
  ].join('\n');
}

const listSessions = (whenEmpty: string): ((sessions: Session[]) => string) =>
  list(
    ['REF', 'STATE', 'AGENT', 'TITLE', 'FOLDER'],
    (session) => [
      session.ref,
      stateText(session),
      session.agent,
      oneLine(session.title, 40),
      oneLine(session.cwd, 200),
    ],
    whenEmpty,
  );

const listOptions = list<AgentOption>(
  ['OPTION', 'VALUE', 'CHOICES'],
  ({ id, value, choices }) => [id, value, choices.map((choice) => choice.value).join(', ')],
  'It offers no options.',
);

const PRESENTERS: Presenters = {
  status: (status) =>
    fields({
      Wheelhouse: `${status.version}, pid ${status.pid}`,
      'Data folder': status.home,
      tmux: status.tmuxSocket ?? status.withoutTmux,
      'Read-only': status.readOnly,
      Disk: status.diskFull,
      Notice: status.notice,
      Browser: status.url,
    }),
  'agent.list': list(
    ['NAME', 'AGENT', 'PROGRAM'],
    (agent) => [
      agent.name,
      agent.label,
      agent.program ?? `${agent.needsProfile ? '' : 'Not found. '}${agent.installHint}`,
    ],
    '',
  ),
  'preferences.show': showPreferences,
  'preferences.set': showPreferences,
  'workspace.add': showWorkspace,
  'workspace.show': (workspace) =>
    paragraphs(
      showWorkspace(workspace),
      bulleted('Schedules', workspace.schedules),
      bulleted('Integrations', workspace.integrations),
    ),
  'workspace.remove': ({ path, schedules, integrations }) =>
    paragraphs(
      `Removed the workspace ${path}. Its files were not touched.`,
      bulleted('Paused these schedules:', schedules),
      bulleted('Revoked these integrations:', integrations),
    ),
  'workspace.list': list(
    ['ID', 'BRANCH', 'FOLDER'],
    ({ id, branch, path }) => [id, branch ?? '', oneLine(path, 200)],
    'No workspaces. Add one with: wheelhouse workspace add DIR',
  ),
  'session.list': listSessions('No sessions. Start one with: wheelhouse session new --agent practice --cwd .'),
  'session.import': listSessions('There was nothing to import.'),
  'session.verify': showVerification,
  'session.confirm': showSession,
  'session.resume': showSession,
  'session.adopt': showSession,
  'session.release': showSession,
  'session.resume-all': list(
    ['REF', 'RESULT'],
    ({ session, error }) => [session.ref, error ?? 'Resumed'],
    'No lost session can be resumed.',
  ),
  'session.discover': list(
    ['PANE', 'PLACE', 'AGENT', 'IDENTITY', 'FOLDER', 'SOCKET'],
    (each) => [
      each.paneId,
      each.place,
      each.agent,
      each.sessionId ? 'adopted' : each.identity.outcome,
      oneLine(each.cwd, 200),
      each.socket,
    ],
    'No agent was found in your tmux.',
  ),
  'session.past': list(
    ['CONVERSATION', 'AGENT', 'LAST USED', 'TITLE'],
    ({ nativeId, agent, at, title }) => [nativeId, agent, new Date(at).toISOString().slice(0, 10), title],
    'No earlier conversation was found there.',
  ),
  send: showTurn,
  'turn.show': showTurn,
  'turn.wait': showTurn,
  'turn.respond': showTurn,
  'turn.cancel': showTurn,
  'turn.renew': showTurn,
  'turn.close': showTurn,
  'turn.retry-callback': showTurn,
  'turn.list': list(
    ['ID', 'STATE', 'ORIGIN', 'TEXT'],
    ({ id, state, origin, text }) => [id, state, origin, oneLine(text, 60)],
    'It has had no turn.',
  ),
  'draft.list': list(
    ['OWNER', 'NAME', 'DRAFT'],
    ({ owner, name, value }) => [owner, name, oneLine(typeof value === 'string' ? value : JSON.stringify(value), 80)],
    'There are no drafts.',
  ),
  'agent.install-hooks': ({ file }) => `The hook is in ${file}.`,
  'agent.remove-hooks': ({ file }) => `The hook is no longer in ${file}.`,
  'profile.add': ({ name }) => `Saved. Start it with: wheelhouse session new --agent ${name} --cwd .`,
  'profile.remove': ({ name }) => `Removed the profile ${name}.`,
  'profile.check': ({ name, check }) =>
    check.length > 0 ? `The health check of ${name} passed.` : `${name} has no health check.`,
  'profile.list': list(
    ['NAME', 'AGENT', 'MODE', 'NOTES'],
    ({ name, agent, mode, notes }) => [name, agent, mode, oneLine(notes, 80)],
    'No profiles. See: wheelhouse profile add --help',
  ),
  'plugin.list': list(
    ['FILE', 'NAME', 'ERRORS'],
    ({ file, name, errors }) => [file, name ?? '', errors.join('; ')],
    'No manifest is in the data folder’s "plugins". For its place, see: wheelhouse status',
  ),
  'session.new': showSession,
  'session.show': showSession,
  'session.stop': showSession,
  'session.archive': showSession,
  'session.unarchive': showSession,
  'session.rename': showSession,
  'session.delete': ({ ref }) => `Deleted ${ref}.`,
  'session.read': ({ text }) => text,
  'session.options': listOptions,
  'session.set-option': listOptions,
  'session.open-file': ({ sessionId }) => (sessionId ? `Your editor runs in the session ${sessionId}.` : ''),
  search: list(
    ['REF', 'SESSION', 'IN', 'TEXT'],
    ({ sessionRef, sessionTitle, kind, snippet }) => [
      sessionRef,
      oneLine(sessionTitle, 30),
      kind,
      oneLine(snippet, 200),
    ],
    'Nothing matches.',
  ),
  'session.role': showSession,
  'workspace.configure': showWorkspace,
  ...PHONE_PRESENTERS,
  ...QUEUE_PRESENTERS,
  ...TASK_PRESENTERS,
  ...HOST_PRESENTERS,
  ...BACKGROUND_PRESENTERS,
  ...WINDOW_PRESENTERS,
};

/** A command's result in words; empty when there is nothing to say. */
export function present<Name extends CommandName>(name: Name, output: OutputOf<Name>): string {
  return PRESENTERS[name]?.(output) ?? '';
}
