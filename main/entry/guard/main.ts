// `wheelhouse guard`: the hook that holds a session to its limits. It never asks the cockpit, which may be closed.
import { json } from 'node:stream/consumers';
import { GUARD_VARIABLE, GuardSettings } from '../../agents/limits';
import { GuardedHook, refusalOf } from './judge';

/** Agents take any other failure of a hook as leave to go on. */
const REFUSED = 2;

let event = '';
async function judge(): Promise<string | null> {
  const hook = GuardedHook.parse(await json(process.stdin));
  event = hook.hook_event_name;
  return refusalOf(GuardSettings.parse(JSON.parse(process.env[GUARD_VARIABLE] ?? '')), hook);
}

const refusal = await judge().catch((error: Error) => `Its limits could not be checked: ${error.message}`);
// A refused stop would make the agent work on.
if (refusal !== null && ['PostToolBatch', 'Stop', 'SubagentStop'].includes(event)) {
  console.log(JSON.stringify({ continue: false, stopReason: refusal }));
} else if (refusal !== null) {
  console.error(refusal);
  process.exitCode = REFUSED;
}
