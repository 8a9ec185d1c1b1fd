import * as z from 'zod';
import { EndKind } from '../../../shared/features/sessions/model';

/** `detail` is what only its source can say: a signal's name, or the words of an agent, a terminal or a run. */
export const EndCause = z.object({ kind: EndKind, detail: z.string().optional() });
export type EndCause = z.infer<typeof EndCause>;

export function describeEnd({ kind, detail = '' }: EndCause): string {
  return {
    stopped: 'Stopped by you',
    idle: 'Stopped after being idle. A message resumes it',
    'app-closed': 'Ended with Wheelhouse',
    'job-killed': 'Killed',
    'run-ended': detail,
    parked: 'Stopped while its request waits. Your answer resumes it',
    untrusted: 'Stopped, since you did not trust its worktree',
    released: 'Released, and left running in your tmux',
    'pane-moved': 'Released, since its pane left its tmux session. Adopt it again',
    'tmux-unreachable': `Released while it runs, since its tmux is out of reach. ${detail} Adopt it again later`,
    exited: 'Exited',
    failed: 'Exited with an error',
    signal: `Ended by ${detail}`,
    'left-pane': 'It left its pane',
    'agent-error': detail,
    lost: detail,
    imported: 'Imported',
  }[kind];
}

export const describeEndOf = ({ exitCause }: { exitCause: EndCause | null }): string | null =>
  exitCause && describeEnd(exitCause);
