import { join } from 'node:path';
import type { DataFolder } from '../../foundation/files/data-folder';
import { platform } from '../../platform/platform';
import type { Incarnation, ProcessInfo } from '../../platform/process-info';
import { isSameProcess } from '../../platform/processes';
import { orElse } from '../../platform/unsupported';
import type { LiveSession } from '../sessions/live-session';

/** Whether anything runs in a session but the `known` processes and the agent's MCP servers, which can start at any time. */
export async function hasBackgroundWork(
  session: LiveSession,
  known: Incarnation[],
  folder: DataFolder,
): Promise<boolean> {
  const processes = await session.lifetime.listProcesses();
  // Windows has no groups, and reports 0.
  const agentGroup =
    session.adapter.detachesCommands && processes.find(({ pid }) => pid === session.binding?.process.pid)?.group;
  const runsOurServer = async (pid: number): Promise<boolean> =>
    orElse<string[], string[]>(await platform.processes.argumentsOf(pid), []).includes(join(folder.bin, 'mcp.mjs'));
  const isWork = async (info: ProcessInfo): Promise<boolean> =>
    info.group !== (agentGroup || null) &&
    !known.some((each) => isSameProcess(each, info)) &&
    !(await runsOurServer(info.pid)) &&
    !(await runsOurServer(info.parentPid));
  return (await Promise.all(processes.map(isWork))).includes(true);
}
