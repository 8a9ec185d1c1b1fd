import { EventEmitter } from 'node:events';
import { inboxContract } from '../../../shared/features/inbox/feature';
import { inboxOf } from '../../../shared/features/inbox/items';
import { isOutcomeKind, type InboxItem, type InboxKind } from '../../../shared/features/inbox/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { approvalFeature } from '../approvals/feature';
import { defineFeature } from '../feature';
import { preferenceFeature } from '../preferences/feature';
import { sessionFeature } from '../sessions/feature';
import { turnFeature } from '../turns/feature';
import { Notifications } from './notifications';
import { Outcomes } from './outcomes';

export const inboxFeature = defineFeature({
  name: 'inbox',
  contract: inboxContract,
  migrations: [
    `CREATE TABLE outcomes (
      id TEXT PRIMARY KEY, kind TEXT NOT NULL, sessionId TEXT UNIQUE REFERENCES sessions (id) ON DELETE CASCADE,
      turnId TEXT, runId TEXT, text TEXT NOT NULL, resetsAt INTEGER, at INTEGER NOT NULL
    ) STRICT`,
  ],
  create({ db, events, clock, folder, records, use }) {
    const { preferences } = use(preferenceFeature);
    const { approvals } = use(approvalFeature);
    const { sessions, sessionStore } = use(sessionFeature);
    const { turnStore } = use(turnFeature);
    const outcomes = new Outcomes(db, events, sessionStore, turnStore, clock);
    /** For the items of later features. */
    const dismissals = new EventEmitter<{ dismissed: [InboxItem] }>();
    const items = (): InboxItem[] => inboxOf(records({ archived: false }));

    function setMuted(kind: InboxKind, isMuted: boolean): { muted: InboxKind[] } {
      const others = preferences.get().muted.filter((each) => each !== kind);
      return { muted: preferences.set({ muted: isMuted ? [...others, kind] : others }).muted };
    }

    return {
      provides: { outcomes, dismissals },
      services: [new Notifications(folder.notifications, outcomes, sessions, sessionStore, turnStore, clock)],
      snapshot: () => ({ outcomes: outcomes.all() }),
      handlers: {
        'inbox.list': items,
        'inbox.dismiss': ({ id }) => {
          const item = items().find((each) => each.id === id);
          if (!item) throw new CockpitError('ITEM_NOT_FOUND', 'That is not in the inbox. See: wheelhouse inbox list');
          if (item.kind === 'dialog')
            throw new CockpitError('NOT_DISMISSIBLE', 'That agent waits until you answer in its terminal.');
          if (item.kind === 'task')
            throw new CockpitError('NOT_DISMISSIBLE', `That task waits for you. See: wheelhouse task show ${id}`);
          if (item.kind === 'request') approvals.setAside(id, true);
          else if (isOutcomeKind(item.kind)) outcomes.dismiss(item);
          else dismissals.emit('dismissed', item);
          return {};
        },
        'inbox.mute': ({ kind }) => setMuted(kind, true),
        'inbox.unmute': ({ kind }) => setMuted(kind, false),
      },
    };
  },
});
