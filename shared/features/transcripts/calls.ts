import type { CallDecision, ToolCall } from './model';

export const CALL_WORDS = {
  denied: 'Denied',
  done: 'Done',
  failed: 'Failed',
  unfinished: 'Not finished',
  waiting: 'Needs you',
  running: 'Running',
};
export type TurnActivity = 'working' | 'waiting' | 'over';
export type CallState = keyof typeof CALL_WORDS;

/** What became of a call, given what the turn that it belongs to is doing. */
export function callState({ status, permission, cutOff }: ToolCall, turn: TurnActivity): CallState {
  if (permission === 'deny') return 'denied';
  if (cutOff) return 'unfinished';
  if (status === 'completed') return 'done';
  if (status === 'failed') return 'failed';
  if (turn === 'over' || permission === 'withdrawn') return 'unfinished';
  // Only an ACP agent's transcript says which call it is asking about.
  return permission === 'asked' || (turn === 'waiting' && permission === undefined) ? 'waiting' : 'running';
}

const PLACES = { terminal: 'in the terminal', settings: 'by its settings' };

/** Who allowed or denied a call, if that is known. An ACP agent may use an id again, so `since` is its turn's start. */
export function deciderOf(call: ToolCall, since: number, decisions: CallDecision[]): string | undefined {
  const ours = decisions.find(({ callId, at }) => callId === call.id && at >= since)?.text;
  return ours ?? (call.decidedIn && `${call.permission === 'deny' ? 'Denied' : 'Allowed'} ${PLACES[call.decidedIn]}`);
}
