import { hostContract } from '../../../shared/features/hosts/feature';
import { hostOf } from '../../../shared/lib/host-ids';
import { draftFeature } from '../../core/drafts/feature';
import { defineFeature } from '../../core/feature';
import { Forwards } from './forwards';
import { hostHandlers } from './handlers';
import { Hosts } from './hosts';
import type { Link } from './link';
import { MIGRATIONS } from './migrations';
import { Router } from './router';
import { InboundLinks } from './inbound-links';

function mayOwnDraft({ replica: { records, background } }: Link, id: string): boolean {
  const { sessions, tasks, workspaces, approvals } = records;
  return (
    [sessions, tasks, workspaces].some((kind) => Object.hasOwn(kind, id)) ||
    approvals[id]?.state === 'pending' ||
    background.schedule.some((schedule) => schedule.id === id)
  );
}

export const hostFeature = defineFeature({
  name: 'hosts',
  contract: hostContract,
  migrations: MIGRATIONS,
  create({ db, events, receipts, folder, environment, use }) {
    const { drafts } = use(draftFeature);
    const hosts = new Hosts(db, folder, environment);
    const inboundLinks = new InboundLinks(receipts);
    const forwards = new Forwards(environment);
    hosts.on('removed', (link) => forwards.close(link));

    // A replica lacks some of its host's records, such as closed tasks, so it cannot refuse a draft.
    drafts.addOwners((id) => hosts.has(hostOf(id) ?? ''));
    hosts.on('event', (link, event) => drafts.onEvent(event, (id) => mayOwnDraft(link, id)));
    hosts.on('removed', ({ name }) => drafts.prune(({ owner }) => hostOf(owner) === name));
    // The events of what was deleted meanwhile are no longer to be had.
    hosts.on('replaced', (link) =>
      drafts.prune(({ owner }) => hostOf(owner) === link.name && !mayOwnDraft(link, owner)),
    );

    return {
      provides: { hosts, inboundLinks },
      services: [hosts, forwards],
      route: new Router(hosts, inboundLinks).route,
      handlers: { ...hostHandlers(hosts, forwards, environment), ...inboundLinks.handlers(hosts, events) },
    };
  },
});
