import { AlarmClock, RotateCw } from 'lucide-react';
import type { Session } from '../../../shared/features/sessions/model';
import { cockpit } from '../../data';
import type { Action } from '../../ui';

/** The time alone, if it is within a day. */
export const resetTime = (at: number): string =>
  new Date(at).toLocaleString([], {
    hour: 'numeric',
    minute: '2-digit',
    ...(at - Date.now() > 864e5 && { weekday: 'short' }),
  });

/** The ways on from a session's failed turn. */
export function retryActions({ failure }: Session): Action[] {
  if (!failure) return [];
  const { turnId: turn, resetsAt } = failure;
  const retry = { label: 'Retry', icon: RotateCw, letter: 'G', run: () => cockpit.call('turn.retry', { turn }) };
  if (resetsAt === null || resetsAt < Date.now()) return [retry];
  const run = (): unknown => cockpit.call('turn.retry', { turn, atReset: true });
  return [{ label: 'Continue when it resets', icon: AlarmClock, letter: 'W', run }, retry];
}
