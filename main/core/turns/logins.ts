import { NEEDS_LOGIN } from '../../agents/acp/holder-protocol';
import type { HealthChecks } from '../agents/health-checks';
import type { SessionStore } from '../sessions/session-store';
import type { TurnStore } from './turn-store';

/** Tells the health checks what sessions find out about logins. An adopted agent may have another login than ours. */
export function followLogins(health: HealthChecks, sessions: SessionStore, turns: TurnStore): void {
  turns.changes.on('changed', (before, { state, failure, sessionId }) => {
    if (before.state === state || (state !== 'completed' && failure?.kind !== 'login')) return;
    const { launch } = sessions.select(sessionId);
    if (launch.adopted) return;
    if (state === 'completed') health.noteTurnCompleted(launch);
    else health.noteLoginRefused(launch);
  });
  sessions.changes.on('changed', (before, { exitCause, launch }) => {
    if (!before.exitCause && exitCause?.kind === 'agent-error' && exitCause.detail?.startsWith(NEEDS_LOGIN))
      health.noteLoginRefused(launch);
  });
}
