import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { guideCommands } from '../../shared/commands/guide';
import { ASK_MODE } from '../../shared/model/agent';
import type { HandlersFor } from '../api/handlers';
import { toSession } from '../sessions/session-row';
import type { DataFolder } from '../system/data-folder';
import type { Turns } from '../turns/turns';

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
