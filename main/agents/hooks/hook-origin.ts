import type { HookCall } from '../../../shared/features/agents/hook';
import type { Incarnation, ProcessInfo } from '../../platform/process-info';
import { isShell, readProcess } from '../../platform/processes';
import type { Binding } from '../identity/verify';

/** The process that ran a hook: its parent, or the parent of the shell that was started to run it. */
export async function hookCaller(hook: HookCall, expected?: Incarnation): Promise<ProcessInfo | null> {
  const parent = await readProcess(hook.parentPid);
  return parent && isShell(parent) && parent.pid !== expected?.pid ? readProcess(parent.parentPid) : parent;
}

/** A nested agent inherits the terminal's token, so the token alone does not say whose hook this is. */
export async function isFromBinding(hook: HookCall, binding: Binding): Promise<boolean> {
  if (hook.payload.session_id !== binding.nativeId) return false;
  const caller = await hookCaller(hook, binding.process);
  return caller?.pid === binding.process.pid && caller.start === binding.process.start;
}
