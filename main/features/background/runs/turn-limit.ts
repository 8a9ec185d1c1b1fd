import { plural } from '../../../../shared/lib/text';
import { TurnCount } from '../../../agents/limits';
import type { SessionRow } from '../../../core/sessions/session-row';
import { isOver, type RunStatus } from './status';

/** An agent that the guard has stopped records its turn as it would any other, so only the count tells why it ended. */
export function withTurnLimit(status: RunStatus | null, session: SessionRow | undefined): RunStatus | null {
  const { turnCount, limits } = session?.launch ?? {};
  if (!status || !isOver(status.state) || !turnCount || new TurnCount(turnCount).count('reached') === 0) return status;
  return { state: 'failed', reason: `It reached its limit of ${plural(limits?.maxTurns ?? 0, 'turn')}` };
}

export function liftTurnLimit(session: SessionRow | undefined): void {
  if (session?.launch.turnCount) new TurnCount(session.launch.turnCount).add('lifted');
}
