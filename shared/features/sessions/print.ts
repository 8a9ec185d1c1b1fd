import { fields, list } from '../../contract/print';
import { oneLine } from '../../lib/text';
import type { Session } from './model';
import { stateOf } from './state';

const stateText = (session: Session): string =>
  stateOf(session).word + (session.archivedAt === null ? '' : ', archived') + (session.stale ? ' (stale)' : '');

export const showSession = (session: Session): string =>
  fields({
    Session: `${session.ref}  ${oneLine(session.title, 200)}`,
    Id: session.id,
    Agent: session.agent,
    Role: session.role,
    Reference: session.reference,
    Folder: session.cwd,
    Branch: session.worktree?.branch,
    Worktree: session.worktree?.problem,
    State: stateText(session),
    Reason: session.reason ?? session.failure?.text,
    Mode: session.mode,
    Limited: session.limitation,
    Model: session.model,
    Context: session.context && [session.context.used, session.context.size].filter((n) => n !== null).join(' of '),
    Conversation: session.identity.nativeId && `${session.identity.nativeId} (${session.identity.outcome})`,
  });

export const listSessions = (whenEmpty: string): ((sessions: Session[]) => string) =>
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
