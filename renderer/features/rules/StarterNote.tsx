import type { ReactNode } from 'react';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { revealDisguises } from '../../../shared/lib/text';
import { InboxNote } from '../../app';
import { setPreferences, useIsLimited, useReplica, type Replica } from '../../data';
import { openOffers } from './OffersDialog';

/** A workspace with this many rules has been set up in some other way. */
const ENOUGH_RULES = 10;

function workspaceToOffer({ approvals, sessions, workspaces, rules, preferences }: Replica): Workspace | undefined {
  if (preferences.rulesPaused) return undefined;
  const asking = Object.values(approvals).flatMap(({ state, kind, setAside, sessionId }) =>
    state === 'pending' && kind === 'command' && !setAside ? (sessions[sessionId]?.workspaceId ?? []) : [],
  );
  return [...new Set(asking)]
    .flatMap((id) => (preferences.starterOffered.includes(id) ? [] : (workspaces[id] ?? [])))
    .find(
      ({ path, host }) =>
        Object.values(rules).filter((rule) => rule.host === host && rule.roots.includes(path)).length < ENOUGH_RULES,
    );
}

function stopOffering({ id }: Workspace): void {
  const { preferences, workspaces } = useReplica.getState();
  setPreferences({ starterOffered: [...preferences.starterOffered.filter((each) => workspaces[each]), id] });
}

/** Offers the starter rules while a command waits, until they are taken or turned down for that workspace. */
export function StarterNote(): ReactNode {
  const workspace = useReplica(workspaceToOffer);
  if (useIsLimited() || !workspace) return null;
  return (
    <InboxNote
      text={`Fewer cards in ${revealDisguises(workspace.name)}?`}
      action="Starter set…"
      run={async () => (await openOffers('starter', workspace)) && stopOffering(workspace)}
      dismiss={() => stopOffering(workspace)}
    />
  );
}
