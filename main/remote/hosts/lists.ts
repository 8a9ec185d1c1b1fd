import { hostOf, ownId } from '../../../shared/contract/ids';
import type { CommandName, OutputOf, ParsedInputOf } from '../../../shared/features';
import { isListed } from '../../../shared/features/sessions/model';
import { needOf } from '../../../shared/features/tasks/state';
import type { Link } from './link';
import type { Replica } from './replica';

// How long a list that needs the hosts' answers waits for them. What comes later is left out.
const SEARCH_MS = 3_000;
const PREVIEW_MS = 300;

type Merges = {
  [Name in CommandName]?: (
    own: () => Promise<OutputOf<Name>>,
    input: ParsedInputOf<Name>,
    links: Link[],
    warn: (message: string) => void,
  ) => Promise<OutputOf<Name>>;
};

export function marked<Item extends object>(link: Link, item: Item): Item {
  return link.state === 'connected' ? item : { ...item, stale: true, ...('actions' in item && { actions: [] }) };
}

const gather = <Item extends object>(links: Link[], pick: (replica: Replica) => Item[]): Item[] =>
  links.flatMap((link) => pick(link.replica).map((item) => marked(link, item)));

/** The answers that come in time, by host. */
async function askAll<Answer>(
  links: Link[],
  ms: number,
  ask: (link: Link) => Promise<Answer>,
): Promise<Map<Link, Answer>> {
  const answers = new Map<Link, Answer>();
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, ms);
    void Promise.allSettled(links.map(async (link) => answers.set(link, await ask(link)))).then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
  return new Map(answers);
}

const newestFirst = <Item extends { createdAt: number }>(items: Item[]): Item[] =>
  items.sort((a, b) => b.createdAt - a.createdAt);

/** The lists that show hosts' records beside our own. All but the last two read the replicas, and so never wait. */
export const MERGES: Merges = {
  'workspace.list': async (own, _input, links) => [
    ...(await own()),
    ...gather(links, ({ records }) => Object.values(records.workspaces)),
  ],
  'session.list': async (own, _input, links) =>
    [...(await own()), ...gather(links, ({ records }) => Object.values(records.sessions).filter(isListed))].sort(
      (a, b) => b.lastActivityAt - a.lastActivityAt,
    ),
  'approval.list': async (own, { all }, links) => {
    const theirs = gather(links, ({ records }) => Object.values(records.approvals));
    return [...(await own()), ...theirs.filter(({ state }) => all || state === 'pending')].sort(
      (a, b) => a.createdAt - b.createdAt,
    );
  },
  'rule.list': async (own, _input, links) => [
    ...(await own()),
    ...gather(links, ({ records }) => Object.values(records.rules)),
  ],
  'task.list': async (own, { cwd, parent, purpose, status, waiting }, links) => {
    const theirs = gather(cwd || parent ? [] : links, ({ records }) => Object.values(records.tasks)).filter(
      (task) =>
        task.status === 'open' &&
        (status ?? 'open') === 'open' &&
        (purpose ?? task.purpose) === task.purpose &&
        (!waiting || needOf(task) !== null),
    );
    return [...(await own()), ...theirs];
  },
  'run.list': async (own, _input, links) =>
    newestFirst([...(await own()), ...gather(links, (each) => each.background.run)]),
  'job.list': async (own, _input, links) =>
    newestFirst([...(await own()), ...gather(links, (each) => each.background.job)]),
  'operation.list': async (own, _input, links) =>
    newestFirst([...(await own()), ...gather(links, (each) => each.background.operation)]),
  'schedule.list': async (own, _input, links) => [
    ...(await own()),
    ...gather(links, (each) => each.background.schedule),
  ],

  search: async (own, input, links, warn) => {
    const asked = input.session === undefined ? links : [];
    const [ours, theirs] = await Promise.all([own(), askAll(asked, SEARCH_MS, (link) => link.call('search', input))]);
    for (const { name, state } of asked.filter((link) => !theirs.has(link)))
      warn(`${name} ${state === 'connected' ? 'gave no answer in time' : 'is not connected'}, and was not searched.`);
    // Each list is ranked already, so they take turns.
    const lists = [ours, ...theirs.values()];
    return Array.from({ length: input.limit }, (_none, rank) => lists.flatMap((hits) => hits[rank] ?? []))
      .flat()
      .slice(0, input.limit);
  },
  'terminal.previews': async (own, { sessionIds }, links) => {
    const on = ({ name }: Link): string[] => sessionIds.filter((id) => hostOf(id) === name).map(ownId);
    const asked = links.filter((link) => on(link).length > 0);
    const [ours, theirs] = await Promise.all([
      own(),
      askAll(asked, PREVIEW_MS, (link) => link.call('terminal.previews', { sessionIds: on(link) })),
    ]);
    return Object.assign(ours, ...theirs.values()) as Record<string, string>;
  },
};
