import type { AgentAdapter } from '../../agents/adapter';
import { withArguments } from '../../agents/identity/verify';
import { configHomeOf } from '../../agents/registry';
import type { Incarnation } from '../../platform/process-info';
import { listTree } from '../../platform/processes';

/** That of the innermost process that looks like the agent, since a wrapper may have its name. Null while there is none. */
export async function findConfigHome(adapter: AgentAdapter, top: Incarnation): Promise<string | null> {
  const { conversations } = adapter;
  if (!conversations?.recognises) return null;
  for (const info of (await listTree(top)).reverse())
    if (conversations.recognises(await withArguments(info))) return configHomeOf(adapter, info.pid);
  return null;
}
