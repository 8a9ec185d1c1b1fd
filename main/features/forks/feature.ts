import { ASK_MODE } from '../../../shared/features/agents/model';
import { forkContract } from '../../../shared/features/forks/feature';
import { MAX_TITLE_LENGTH } from '../../../shared/features/sessions/feature';
import { oneLine } from '../../../shared/lib/text';
import type { Client } from '../../../shared/protocol/client';
import { CockpitError } from '../../../shared/protocol/errors';
import { checkMessage } from '../../agents/check-message';
import { adapterOf, nameOf, type AgentChoice } from '../../agents/registry';
import { agentFeature } from '../../core/agents/feature';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { conversationOf, toSession, type SessionRow } from '../../core/sessions/session-row';
import { ownClient } from '../../foundation/api/own-client';
import { transcriptFeature } from '../transcripts/feature';
import { briefOf } from './brief';

/** The mark comes first, since a narrow row shows only the start. */
const titled = ({ title }: SessionRow, mark: string): string => oneLine(`${mark}: ${title}`, MAX_TITLE_LENGTH);

export const forkFeature = defineFeature({
  name: 'forks',
  contract: forkContract,
  create({ use }) {
    const { agents } = use(agentFeature);
    const { sessions, sessionStore: store, launcher } = use(sessionFeature);
    const { wholeConversation } = use(transcriptFeature);
    let client: Client | undefined;

    /** The id that the agent itself can fork. Null where it cannot, or no longer has the conversation. */
    async function forkable({ id, launch }: SessionRow): Promise<string | null> {
      const { canFork, resuming } = adapterOf(launch).conversations ?? {};
      if (!(await canFork?.(launch))) return null;
      // It may have switched to another conversation since it was last verified.
      await (await sessions.whenStarted(id))?.requireVerified();
      const nativeId = conversationOf(store.select(id));
      return nativeId && ((await resuming?.find(nativeId, launch.configHome)) ?? null);
    }

    async function briefFor({ id, launch }: SessionRow, prompt: string | undefined): Promise<string> {
      const { items } = await wholeConversation(id);
      const changes = await client?.call('changes.show', { session: id }).catch(() => undefined);
      const brief = briefOf({ label: adapterOf(launch).label, items, files: changes?.files ?? null, prompt });
      if (brief) return brief;
      throw new CockpitError('NOTHING_TO_FORK', 'Nothing has been said in that session yet. Start a new one instead.');
    }

    function recording(text: string): (row: SessionRow) => void {
      return ({ id }) => void sessions.events.emit('prompt', id, text);
    }

    async function handOver(source: SessionRow, choice: AgentChoice, prompt?: string): Promise<SessionRow> {
      const adapter = adapterOf(choice);
      const brief = checkMessage(await briefFor(source, prompt), adapter);
      // One agent's modes mean nothing to another.
      const input = { cwd: source.cwd, title: titled(source, choice.profile?.name ?? adapter.label) };
      return launcher.start(choice, { ...input, mode: choice.profile?.mode || ASK_MODE }, recording(brief));
    }

    async function fork(source: SessionRow, prompt?: string): Promise<SessionRow> {
      const nativeId = await forkable(source);
      const text = nativeId === null ? await briefFor(source, prompt) : prompt;
      const record = text === undefined ? undefined : recording(checkMessage(text, adapterOf(source.launch)));
      return launcher.startLike(source, { title: titled(source, 'Fork'), forkOf: nativeId }, record);
    }

    return {
      services: [{ start: (dispatcher) => (client = ownClient(dispatcher)) }],
      handlers: {
        'session.fork': async ({ session, agent, prompt }) => {
          const source = store.select(session);
          const choice = agent === undefined ? source.launch : await agents.choose(agent);
          const isSame = nameOf(choice) === nameOf(source.launch);
          return toSession(await (isSame ? fork(source, prompt) : handOver(source, choice, prompt)));
        },
      },
    };
  },
});
