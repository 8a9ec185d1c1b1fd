import { deviceOf, type Caller } from '../../../shared/contract/origin';
import { draftContract } from '../../../shared/features/drafts/feature';
import { inBackground } from '../../foundation/log/log';
import { defineFeature } from '../feature';
import { Drafts } from './drafts';
import { MIGRATIONS } from './migrations';

/** A device has drafts of its own, since the computer's may hold what it is not allowed to see. */
const authorOf = (caller: Caller): string => deviceOf(caller)?.id ?? '';

export const draftFeature = defineFeature({
  name: 'drafts',
  contract: draftContract,
  migrations: MIGRATIONS,
  create({ db, events, clock }) {
    const drafts = new Drafts(db, clock);

    // From now on, since restoring withdraws the requests of sessions that ended while the app was closed.
    events.subscribe(({ event }) => drafts.onEvent(event, (id) => drafts.canOwn(id)));

    return {
      provides: { drafts },
      services: [{ start: () => drafts.prune(({ owner }) => !drafts.canOwn(owner)) }],
      handlers: {
        'draft.list': (_input, { caller }) => drafts.list(authorOf(caller)),
        'draft.follow': (_input, { caller, peer }) => {
          drafts.follow(authorOf(caller), peer);
          return drafts.list(authorOf(caller));
        },
        'draft.set': (draft, { caller, peer }) => {
          // A save may still be on its way when its owner is deleted.
          const kept = draft.value !== null && drafts.canOwn(draft.owner);
          drafts.set(authorOf(caller), kept ? draft : { ...draft, value: null }, peer);
          return { kept };
        },
      },
      // Once a write has succeeded, here or on a host, the draft whose revision was its key is used up.
      route(call, { caller }, next) {
        const result = next(call);
        const { key } = call;
        if (key !== undefined && caller.kind === 'operator') {
          const useUp = (): void => drafts.useUp(authorOf(caller), key);
          inBackground(
            'discard a sent draft',
            Promise.resolve(result).then(useUp, () => undefined),
          );
        }
        return result;
      },
    };
  },
});
