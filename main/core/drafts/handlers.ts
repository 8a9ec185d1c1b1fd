import { deviceOf } from '../../../shared/contract/origin';
import type { draftCommands } from '../../../shared/features/drafts/commands';
import type { Route } from '../../foundation/api/dispatcher';
import type { Caller, HandlersFor } from '../../foundation/api/handlers';
import { inBackground } from '../../foundation/log/log';
import type { Drafts } from './drafts';

/** A device has drafts of its own, since the computer's may hold what it is not allowed to see. */
const authorOf = (caller: Caller): string => deviceOf(caller)?.id ?? '';

export function draftHandlers(drafts: Drafts, canOwn: (id: string) => boolean): HandlersFor<typeof draftCommands> {
  return {
    'draft.list': (_input, { caller }) => drafts.list(authorOf(caller)),
    'draft.follow': (_input, { caller, peer }) => {
      drafts.follow(authorOf(caller), peer);
      return drafts.list(authorOf(caller));
    },
    'draft.set': (draft, { caller, peer }) => {
      // A save may still be on its way when its owner is deleted.
      const kept = draft.value !== null && canOwn(draft.owner);
      drafts.set(authorOf(caller), kept ? draft : { ...draft, value: null }, peer);
      return { kept };
    },
  };
}

/** Once a write has succeeded, here or on a host, the draft whose revision was its key is used up. */
export const usingUpDrafts =
  (drafts: Drafts, route: Route): Route =>
  (call, context, here) => {
    const result = route(call, context, here);
    const { key } = call;
    if (key !== undefined && context.caller.kind === 'operator') {
      const useUp = (): void => drafts.useUp(authorOf(context.caller), key);
      inBackground(
        'discard a sent draft',
        Promise.resolve(result).then(useUp, () => undefined),
      );
    }
    return result;
  };
