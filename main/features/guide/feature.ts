import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ASK_MODE } from '../../../shared/features/agents/model';
import type { guideCommands } from '../../../shared/features/guide/commands';
import { toSession } from '../../core/sessions/session-row';
import type { Turns } from '../../core/turns/turns';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { DataFolder } from '../../foundation/files/data-folder';

export function guideHandlers(folder: DataFolder, turns: Turns): HandlersFor<typeof guideCommands> {
  return {
    practice: async () => {
      const cwd = join(folder.home, 'practice');
      await mkdir(cwd, { recursive: true, mode: 0o700 });
      const prompt = 'echo Hello from your first agent';
      return toSession(await turns.startSession({ agent: 'practice', cwd, mode: ASK_MODE, title: 'Practice', prompt }));
    },
  };
}
