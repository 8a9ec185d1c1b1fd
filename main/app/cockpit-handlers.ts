import { mayCall } from '../../shared/contract/command';
import { PROTOCOL_VERSION } from '../../shared/contract/limits';
import { deviceOf } from '../../shared/contract/origin';
import type { cockpitContract } from '../../shared/protocol/cockpit';
import { COMMAND_NAMES, commands } from '../../shared/protocol/commands';
import type { FeatureContext } from '../core/feature';
import { preferenceFeature } from '../core/preferences/feature';
import { workspaceFeature } from '../core/workspaces/feature';
import type { HandlersFor } from '../foundation/api/handlers';
import { diskWarning } from '../foundation/files/disk';
import { deviceFeature } from '../remote/devices/feature';
import { integrationFeature } from '../remote/integrations/feature';
import type { Authorizer } from './authorizer';
import { EventFeed } from './event-feed';

/** The commands about the cockpit as a whole. */
export function cockpitHandlers(
  { events, status, folder, records, use }: FeatureContext,
  authorizer: Authorizer,
): HandlersFor<typeof cockpitContract.commands> {
  const { integrations } = use(integrationFeature);
  const feed = new EventFeed(events, integrations, authorizer);

  return {
    status: (_input, { caller }) => {
      const device = deviceOf(caller);
      return {
        ...status,
        diskFull: diskWarning(folder.home),
        device: device ? use(deviceFeature).devices.active(device.id) : undefined,
      };
    },
    snapshot: (request) => ({
      seq: events.lastSeq,
      preferences: use(preferenceFeature).preferences.get(),
      ...records(request),
    }),
    'events.follow': ({ after }, { peer }) => {
      let latest = after;
      const stop = events.follow(after, (logged) => {
        const previous = latest;
        latest = logged.seq;
        peer.send({ type: 'event', ...logged, previous });
      });
      peer.closed.addEventListener('abort', stop);
      return {};
    },
    capabilities: (_input, { caller }) => {
      const own = caller.kind === 'integration' ? integrations.active(caller.id) : null;
      const workspaceId = authorizer.workspaceOf(caller);
      const workspace = workspaceId ? use(workspaceFeature).workspaces.get(workspaceId) : null;
      return {
        caller: caller.kind,
        protocol: PROTOCOL_VERSION,
        workspace: workspace && { id: workspace.id, path: workspace.path },
        commands: COMMAND_NAMES.filter((name) => mayCall(commands[name], caller, own?.permissions)),
        permissions: own?.permissions ?? [],
        profiles: own?.profiles ?? [],
        latest: events.lastSeq,
        cursor: own?.cursor ?? null,
      };
    },
    'events.list': ({ after, limit }, { caller }) => {
      const recent = caller.kind === 'operator' ? Math.max(0, events.lastSeq - limit) : undefined;
      return feed.list(caller, feed.cursorFor(caller, after ?? recent), limit);
    },
    'events.stream': (input, { caller, peer }) => {
      const after = feed.cursorFor(caller, input.after);
      feed.stream(caller, peer, after);
      return { after };
    },
    'events.ack': ({ seq }, { caller }) => ({
      cursor: integrations.acknowledge('id' in caller ? caller.id : '', feed.cursorFor(caller, seq)),
    }),
  };
}
