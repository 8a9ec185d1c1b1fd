import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from '../../../shared/contract/command';
import type { ParsedCall } from '../../foundation/api/dispatcher';
import type { Peer } from '../../foundation/api/handlers';
import type { Link } from './link';

type Gathered = Exclude<Command['hosts'], string | undefined | { replicaOf: string }>;

/** While a host is not connected, its records are marked as stale and offer no actions. */
export function marked<Item extends object>(link: Link, item: Item): Item {
  return link.state === 'connected' ? item : { ...item, stale: true, ...('actions' in item && { actions: [] }) };
}

/** The answers that come in time, by host. */
async function askAll(asked: [Link, Promise<unknown>][], ms: number): Promise<Map<Link, unknown>> {
  const answers = new Map<Link, unknown>();
  const all = Promise.allSettled(asked.map(async ([link, answer]) => answers.set(link, await answer)));
  await Promise.race([all, delay(ms, undefined, { ref: false })]);
  return new Map(answers);
}

/** Our own result together with the hosts', as the command declares. */
export async function withHosts(
  own: () => unknown,
  { name, input }: ParsedCall,
  how: Gathered,
  links: Link[],
  peer: Peer,
): Promise<unknown> {
  if ('listOf' in how) {
    const ours = (await own()) as never[];
    const theirs = links.flatMap((link) => link.replica.list(how.listOf).map((item) => marked(link, item) as never));
    const all = [...ours, ...theirs.filter((item) => how.keep?.(item, input) ?? true)];
    return all.sort((a, b) => how.order?.(a, b) ?? 0);
  }
  const asked = links.flatMap((link): [Link, Promise<unknown>][] => {
    const theirs = how.ask(input, link.name);
    return theirs ? [[link, link.call(name, theirs)]] : [];
  });
  const answering = askAll(asked, how.withinMs);
  const [ours, answers] = [await own(), await answering];
  for (const [link] of how.missing ? asked.filter(([each]) => !answers.has(each)) : []) {
    const why = link.state === 'connected' ? 'gave no answer in time' : 'is not connected';
    peer.send({ type: 'warning', message: `${link.name} ${why}, and ${how.missing}.` });
  }
  return how.merge([ours, ...answers.values()], input);
}
