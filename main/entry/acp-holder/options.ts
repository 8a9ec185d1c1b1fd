import {
  methods,
  type ClientContext,
  type NewSessionResponse,
  type SessionConfigOption,
} from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { AgentOption } from '../../../shared/features/transcripts/model';
import type { Journal } from './journal';

/** Copilot names its modes by URL. Only the fragment is shown and typed. */
const shortName = (value: string): string => value.replace(/^https:\S*\/session-modes#/, '');

const withShortNames = (option: AgentOption): AgentOption => ({
  ...option,
  value: shortName(option.value),
  choices: option.choices.map((choice) => ({ ...choice, value: shortName(choice.value) })),
});

function toOption(option: SessionConfigOption): AgentOption[] {
  if (option.type !== 'select') return [];
  const choices = option.options.flatMap((each) => ('group' in each ? each.options : [each]));
  return [
    {
      id: option.id,
      name: option.name,
      isMode: option.category === 'mode',
      value: option.currentValue,
      choices: choices.map(({ value, name }) => ({ value, name })),
    },
  ];
}

// Gemini CLI offers its models in a field that ACP has not made stable.
const Models = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
  }),
});

/** An agent offers its mode and its model among its `configOptions`, or apart. All become one list. */
export class Options {
  #configured: AgentOption[] = [];
  #mode: AgentOption | null = null;
  #model: AgentOption | null = null;

  constructor(private readonly journal: Journal) {}

  get list(): AgentOption[] {
    return this.#offered.map(withShortNames);
  }

  get #offered(): AgentOption[] {
    const hasOwnMode = this.#configured.some(({ isMode }) => isMode);
    const hasOwnModel = this.#configured.some(({ id }) => id === 'model');
    return [(!hasOwnMode && this.#mode) || [], (!hasOwnModel && this.#model) || [], this.#configured].flat();
  }

  take(offer: Pick<NewSessionResponse, 'modes' | 'configOptions'>): void {
    const { modes, configOptions } = offer;
    const models = Models.safeParse(offer).data?.models;
    if (models) {
      const choices = models.availableModels.map(({ modelId, name }) => ({ value: modelId, name }));
      this.#model = { id: 'model', name: 'Model', isMode: false, value: models.currentModelId, choices };
    }
    if (configOptions) this.#configured = configOptions.flatMap(toOption);
    if (modes) {
      const choices = modes.availableModes.map(({ id, name }) => ({ value: id, name }));
      this.#mode = { id: 'mode', name: 'Mode', isMode: true, value: modes.currentModeId, choices };
    }
    this.announce();
  }

  onModeChanged(value: string): void {
    for (const option of this.#offered) if (option.isMode) option.value = value;
    this.announce();
  }

  announce(): void {
    this.journal.add({ type: 'options', options: this.list });
  }

  async set(agent: ClientContext, sessionId: string, id: string, wanted: string): Promise<void> {
    const option = this.#offered.find((each) => each.id === id);
    if (!option)
      throw new Error(`It has no option "${id}". It has: ${this.list.map((each) => each.id).join(', ') || 'none'}`);
    const values = option.choices.map((choice) => choice.value);
    const value = values.find((each) => each === wanted || shortName(each) === wanted);
    if (value === undefined)
      throw new Error(`Its ${option.name} cannot be "${wanted}". It offers: ${values.map(shortName).join(', ')}`);
    if (option.value === value) return;
    if (option === this.#model) {
      await agent.request('session/set_model', { sessionId, modelId: value });
      option.value = value;
      return this.announce();
    }
    if (option !== this.#mode)
      return this.take(await agent.request(methods.agent.session.setConfigOption, { sessionId, configId: id, value }));
    await agent.request(methods.agent.session.setMode, { sessionId, modeId: value });
    this.onModeChanged(value);
  }
}
