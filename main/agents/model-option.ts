import { ModelName, type Choice } from '../../shared/features/agents/model';
import type { AgentOption } from '../../shared/features/transcripts/model';
import { CockpitError } from '../../shared/protocol/errors';
import type { OptionChannel, WatchedSession } from './watcher';

/** The options of an agent whose only one is its model. */
export function modelOption(
  session: WatchedSession,
  listModels: () => Promise<Choice[]> | Choice[],
  choose: (model: string) => Promise<unknown>,
): OptionChannel {
  const list = async (value = session.model ?? ''): Promise<AgentOption[]> => [
    { id: 'model', name: 'Model', isMode: false, value, choices: await listModels() },
  ];
  return {
    list,
    async set(id, model) {
      if (id !== 'model') throw new CockpitError('NOT_SUPPORTED', `It has no option "${id}". It has: model`);
      if (!ModelName.safeParse(model).success)
        throw new CockpitError('INVALID_INPUT', 'That is not a valid model name.');
      await choose(model);
      session.report({ meters: { model } });
      return list(model);
    },
  };
}
