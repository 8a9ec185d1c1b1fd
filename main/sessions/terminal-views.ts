import type { terminalCommands } from '../../shared/commands/terminals';
import { CockpitError } from '../../shared/errors';
import type { HandlersFor, Peer } from '../api/handlers';
import { PeerViews } from '../api/peer-views';
import type { View } from '../terminals/broadcast';
import type { TerminalHost } from '../terminals/terminal';
import type { LiveSession } from './live-session';
import type { SessionStore } from './session-store';
import type { Sessions } from './sessions';

/** A view is tied to the very process that it shows, so its keys can never reach another. */
interface OpenView {
  session: LiveSession;
  view: View;
  close(): void;
}

export function terminalHandlers(
  sessions: Sessions,
  store: SessionStore,
  terminals: TerminalHost,
): HandlersFor<typeof terminalCommands> {
  const views = new PeerViews<OpenView>();

  function close(peer: Peer, name: string): void {
    views.get(peer, name)?.session.saveScreenSoon();
    views.close(peer, name);
  }

  function shownIn(peer: Peer, name: string): LiveSession {
    const session = views.get(peer, name)?.session;
    if (!session?.isLive) throw new CockpitError('SESSION_ENDED', 'That view shows no running session.');
    return session;
  }

  return {
    'terminal.open': async ({ view: name, sessionId, size }, { peer }) => {
      close(peer, name);
      const { id } = store.select(sessionId);
      const session = sessions.find(id);
      if (!session) {
        const bytes = Buffer.from(store.lastScreen(id).replaceAll('\n', '\r\n'));
        peer.send({ type: 'screen', view: name, size: null, bytes });
        return {};
      }
      // Asked for first, so that the first screen already has this size.
      const resized = session.terminal.resize(size);
      const view = session.broadcast.open({
        screen: (screen) => peer.send({ type: 'screen', view: name, size: screen.size, bytes: screen.bytes }),
        output: (bytes) => peer.send({ type: 'output', view: name, bytes }),
      });
      views.open(peer, name, { session, view, close: () => view.close() });
      await resized;
      return {};
    },
    'terminal.close': ({ view }, { peer }) => {
      close(peer, view);
      return {};
    },
    'terminal.ack': ({ view, bytes }, { peer }) => {
      views.get(peer, view)?.view.acknowledge(bytes);
      return {};
    },
    'terminal.resize': async ({ view, size }, { peer }) => {
      await shownIn(peer, view).terminal.resize(size);
      return {};
    },
    'terminal.write': async ({ view, keys, encoding }, { peer }) => {
      await shownIn(peer, view).type(keys, encoding);
      return {};
    },
    'terminal.paste': async ({ view, text }, { peer }) => {
      await shownIn(peer, view).paste(text);
      return {};
    },
    'terminal.colours': async (colours) => {
      await terminals.setColours(colours);
      return {};
    },
  };
}
