import { terminalContract } from '../../../shared/features/terminals/feature';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Peer } from '../../foundation/api/handlers';
import { PeerViews } from '../../foundation/api/peer-views';
import { inBackground } from '../../foundation/log/log';
import { platform } from '../../platform/platform';
import type { View } from '../../terminals/broadcast';
import { defineFeature } from '../feature';
import { sessionFeature } from '../sessions/feature';
import type { LiveSession } from '../sessions/live-session';
import { fitScreen } from './fit-screen';

const PREVIEW_LINES = 60;

/** A view is tied to the very process that it shows, so its keys can never reach another. */
interface OpenView {
  session: LiveSession;
  view: View;
  focused: boolean;
  close(): void;
}

export const terminalFeature = defineFeature({
  name: 'terminals',
  contract: terminalContract,
  create({ terminals, use }) {
    const { sessions, sessionStore: store } = use(sessionFeature);

    const views = new PeerViews<OpenView>();

    async function setFocused(open: OpenView | undefined, focused: boolean): Promise<void> {
      if (!open?.session.isLive || open.focused === focused) return;
      open.focused = focused;
      await open.session.terminal.setFocused(focused);
    }

    async function preview(id: string): Promise<[string, string]> {
      const screen = await sessions
        .find(id)
        ?.terminal.read({ styled: true })
        .catch(() => undefined);
      // An agent keeps its input box at the bottom, far below a short conversation.
      return [
        id,
        (screen ?? store.screens.get(id))
          .replace(/\n{3,}/g, '\n\n')
          .split('\n')
          .slice(-PREVIEW_LINES)
          .join('\n'),
      ];
    }

    function shownIn(peer: Peer, name: string): LiveSession {
      const session = views.get(peer, name)?.session;
      if (!session?.isLive) throw new CockpitError('SESSION_ENDED', 'The session in that terminal is not running.');
      return session;
    }

    return {
      handlers: {
        'terminal.open': async ({ view: name, sessionId, size }, { peer }) => {
          views.close(peer, name);
          const { id } = store.select(sessionId);
          const session = sessions.find(id);
          if (!session) {
            const saved = store.screens.get(id);
            const bytes = Buffer.from((size ? fitScreen(saved, size.cols) : saved).replaceAll('\n', '\r\n'));
            peer.send({ type: 'screen', view: name, size: null, widths: 'unicode', bytes });
            return {};
          }
          // Asked for first, so that the first screen already has this size.
          const resized = size && session.sizing.resize(size);
          const view = session.broadcast.open({
            screen: ({ size, widths, bytes }) => peer.send({ type: 'screen', view: name, size, widths, bytes }),
            output: (bytes) => peer.send({ type: 'output', view: name, bytes }),
          });
          const open: OpenView = {
            session,
            view,
            focused: false,
            close() {
              view.close();
              session.screen.saveSoon();
              inBackground('take the focus away', setFocused(open, false));
            },
          };
          views.open(peer, name, open);
          await resized;
          return {};
        },
        'terminal.close': ({ view }, { peer }) => {
          views.close(peer, view);
          return {};
        },
        'terminal.ack': ({ view, bytes }, { peer }) => {
          views.get(peer, view)?.view.acknowledge(bytes);
          return {};
        },
        'terminal.resize': async ({ view, size }, { peer }) => {
          await shownIn(peer, view).sizing.resize(size);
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
        'terminal.paste-paths': async ({ view, paths }, { peer }) => {
          await shownIn(peer, view).paste(paths.map((path) => `${platform.shell.quotePath(path)} `).join(''));
          return {};
        },
        'terminal.focus': async ({ view, focused }, { peer }) => {
          await setFocused(views.get(peer, view), focused);
          return {};
        },
        'terminal.previews': async ({ sessionIds }) => Object.fromEntries(await Promise.all(sessionIds.map(preview))),
        'terminal.colours': async (colours) => {
          await terminals.setColours(colours);
          return {};
        },
      },
    };
  },
});
