import { platform } from '../../main/platform/platform';
import { listProcesses, pathToRoot, readProcess } from '../../main/platform/processes';
import type { TestCockpit } from './cockpit';

/** The pid of the session's process whose last path is `program`. */
export async function pidOf(cockpit: TestCockpit, session: string, program: string) {
  const root = (await readProcess((await cockpit.show(session)).pane!.pid))!;
  for (const { pid } of await listProcesses()) {
    if ((await readArguments(pid))[1]?.endsWith(program) && (await pathToRoot(pid, root))) return pid;
  }
  throw new Error(`No ${program} runs in the session`);
}

export const readArguments = (pid: number) => platform.processes.argumentsOf(pid);
