import type { Integration } from '../../../shared/features/integrations/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { asksFirst, type SessionRow } from '../../core/sessions/session-row';
import type { Workspaces } from '../../core/workspaces/workspaces';
import { isWithin } from '../../foundation/files/files';

/** What the operator's grants let an integration start, and which sessions it may put to work. */
export class Reach {
  constructor(private readonly workspaces: Workspaces) {}

  isGranted({ profiles }: Integration, { agent, cwd = '' }: { agent?: string; cwd?: string }): boolean {
    const roots = profiles.find(({ name }) => name === agent)?.roots ?? [];
    return roots.some((root) => isWithin(root, this.workspaces.originOf(cwd)));
  }

  /** A message to a session that does not ask is as good as a shell, so that takes a grant. */
  includes(integration: Integration, session: SessionRow): boolean {
    return (
      session.workspaceId === integration.workspaceId && (asksFirst(session) || this.isGranted(integration, session))
    );
  }

  require(integration: Integration, session: SessionRow): void {
    if (this.includes(integration, session)) return;
    throw new CockpitError(
      'FORBIDDEN',
      `${integration.name} reaches only the sessions of its workspace that ask before acting, or that run one of its profiles. @${session.number} runs "${session.agent}", and its mode is ${session.mode ?? 'not known'}.`,
    );
  }
}
