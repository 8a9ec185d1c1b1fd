import type { CallDecision, ToolCall } from './model';

export const CALL_WORDS = {
  denied: 'Denied',
  done: 'Done',
  failed: 'Failed',
  unfinished: 'Not finished',
  waiting: 'Needs you',
  running: 'Running',
};
export type CallState = keyof typeof CALL_WORDS;

/** What became of a call. `isCurrent` while its turn still runs. */
export function callState({ status, permission }: ToolCall, isCurrent: boolean): CallState {
  if (permission === 'deny') return 'denied';
  if (status === 'completed') return 'done';
  if (status === 'failed') return 'failed';
  if (!isCurrent || permission === 'withdrawn') return 'unfinished';
  return permission === 'asked' ? 'waiting' : 'running';
}

const PLACES = { terminal: 'in the terminal', settings: 'by the agent’s settings' };

/** Who allowed or denied a call, if that is known. An ACP agent may use an id again, so `since` is its turn's start. */
export function deciderOf(call: ToolCall, since: number, decisions: CallDecision[]): string | undefined {
  const ours = decisions.find(({ callId, at }) => callId === call.id && at >= since)?.text;
  return ours ?? (call.decidedIn && `${call.permission === 'deny' ? 'Denied' : 'Allowed'} ${PLACES[call.decidedIn]}`);
}
