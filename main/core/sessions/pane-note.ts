import type * as z from 'zod';
import { JOB_AGENT } from '../../../shared/features/sessions/model';
import { parseJson } from '../../foundation/files/files';
import type { Terminal } from '../../terminals/terminal';
import { SessionRow } from './session-row';

/** What a pane keeps of its session, so that it can be found again without the store. */
const PaneNote = SessionRow.pick({
  cwd: true,
  title: true,
  titleSource: true,
  launch: true,
  tokenHash: true,
  mode: true,
  createdAt: true,
}).partial({ createdAt: true });
type PaneNote = z.infer<typeof PaneNote>;

export const noteFor = (row: SessionRow): string => JSON.stringify(PaneNote.parse(row));

export async function readNote(terminal: Terminal): Promise<PaneNote | null> {
  const note = parseJson((await terminal.note?.().catch(() => '')) ?? '', PaneNote);
  // With its job's record gone, no list would show it.
  return note?.launch.adapter === JOB_AGENT ? { ...note, launch: { ...note.launch, adapter: 'shell' } } : note;
}
