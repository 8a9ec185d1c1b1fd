import type { CommandName, OutputOf } from '../../shared/commands';
import type { Approval, RequestDetail } from '../../shared/model/approval';
import type { Preferences } from '../../shared/model/preferences';
import type { Session } from '../../shared/model/session';
import type { Workspace } from '../../shared/model/workspace';
import { stateOf } from '../../shared/session-state';
import { oneLine } from '../../shared/text';
import { fields, table } from './output';

function list<Item>(heads: string[], toRow: (item: Item) => string[], whenEmpty: string): (items: Item[]) => string {
  return (items) => (items.length === 0 ? whenEmpty : table([heads, ...items.map(toRow)]));
}

const stateText = (session: Session): string =>
  stateOf(session).word + (session.archivedAt === null ? '' : ', archived');

const showSession = (session: Session): string =>
  fields({
    Session: `${session.ref}  ${oneLine(session.title, 200)}`,
    Id: session.id,
    Agent: session.agent,
    Folder: session.cwd,
    State: stateText(session),
    Reason: session.reason,
    Mode: session.mode,
    Conversation: session.identity.nativeId && `${session.identity.nativeId} (${session.identity.outcome})`,
  });

const showWorkspace = ({ id, path, branch }: Workspace): string => fields({ Workspace: path, Id: id, Branch: branch });

const showPreferences = ({ theme, launchAgent, launchMode }: Preferences): string =>
  fields({ Theme: theme, 'Launch agent': launchAgent, 'Launch mode': launchMode });

function showDetail(detail: RequestDetail): string {
  switch (detail.kind) {
    case 'command':
      return [
        detail.command,
        ...Object.entries(detail.options).map(([name, value]) => `(${name}: ${JSON.stringify(value)})`),
      ].join('\n');
    case 'edit':
      return detail.files.flatMap(({ change, path, diff }) => [`${change} ${path}`, ...diff]).join('\n');
    case 'plan':
      return detail.text;
    case 'tool':
      return `${detail.tool} ${JSON.stringify(detail.input, null, 2)}`;
  }
}

function showApproval({ id, sessionId, cwd, state, outcome, reason, fingerprint, detail }: Approval): string {
  const head = fields({
    Request: id,
    Session: sessionId,
    Folder: cwd,
    State: state,
    Outcome: outcome,
    Reason: reason,
    Fingerprint: fingerprint,
  });
  const next =
    state === 'pending' ? `\n\nTo answer: wheelhouse approval allow|deny ${id} --fingerprint ${fingerprint}` : '';
  return `${head}\n\n${showDetail(detail)}${next}`;
}

const PRESENTERS: { [Name in CommandName]?: (output: OutputOf<Name>) => string } = {
  status: (status) =>
    fields({
      Wheelhouse: `${status.version}, pid ${status.pid}`,
      'Data folder': status.home,
      tmux: status.tmuxSocket ?? status.withoutTmux,
      'Read-only': status.readOnly,
      Browser: status.url,
    }),
  'agent.list': list(
    ['NAME', 'AGENT', 'PROGRAM'],
    (agent) => [agent.name, agent.label, agent.program ?? `Not found. ${agent.installHint}`],
    '',
  ),
  'preferences.show': showPreferences,
  'preferences.set': showPreferences,
  'workspace.add': showWorkspace,
  'workspace.remove': ({ path }) => `Removed the workspace ${path}. Its files were not touched.`,
  'workspace.list': list(
    ['ID', 'BRANCH', 'FOLDER'],
    ({ id, branch, path }) => [id, branch ?? '', oneLine(path, 200)],
    'No workspaces. Add one with: wheelhouse workspace add DIR',
  ),
  'session.list': list(
    ['REF', 'STATE', 'AGENT', 'TITLE', 'FOLDER'],
    (session) => [
      session.ref,
      stateText(session),
      session.agent,
      oneLine(session.title, 40),
      oneLine(session.cwd, 200),
    ],
    'No sessions. Start one with: wheelhouse session new --agent practice --cwd .',
  ),
  'session.new': showSession,
  'session.show': showSession,
  'session.stop': showSession,
  'session.archive': showSession,
  'session.unarchive': showSession,
  'session.rename': showSession,
  'session.delete': ({ ref }) => `Deleted ${ref}.`,
  'session.read': ({ text }) => text,
  'approval.list': list(
    ['ID', 'STATE', 'KIND', 'REQUEST'],
    ({ id, state, kind, summary }) => [id, state, kind, summary],
    'Nothing is waiting.',
  ),
  'approval.show': showApproval,
  'approval.allow': ({ summary }) => `Allow was saved for: ${summary}`,
  'approval.deny': ({ summary }) => `Deny was saved for: ${summary}`,
};

/** A command's result in words; empty when there is nothing to say. */
export function present<Name extends CommandName>(name: Name, output: OutputOf<Name>): string {
  return PRESENTERS[name]?.(output) ?? '';
}
