import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { guideContract } from '../../../shared/features/guide/feature';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { toSession } from '../../core/sessions/session-row';

export const guideFeature = defineFeature({
  name: 'guide',
  contract: guideContract,
  create({ folder, use }) {
    const { launcher } = use(sessionFeature);

    return {
      handlers: {
        practice: async () => {
          const cwd = join(folder.home, 'practice');
          await mkdir(cwd, { recursive: true, mode: 0o700 });
          const prompt = 'echo Hello from your first agent';
          return toSession(
            await launcher.startSession({ agent: 'practice', cwd, mode: ASK_MODE, title: 'Practice', prompt }),
          );
        },
      },
    };
  },
});
