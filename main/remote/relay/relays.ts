import * as z from 'zod';
import { MemberId, TaskId } from '../../../shared/contract/ids';
import { RECEIVED_ALL, shortStall } from '../../../shared/features/relay/model';
import { Task } from '../../../shared/features/tasks/model';
import { hostOf, ownId, qualified } from '../../../shared/lib/host-ids';
import { coalescedByKey, SerialByKey } from '../../../shared/lib/serial';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { CockpitEvent } from '../../../shared/protocol/events';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import type { Hosts } from '../hosts/hosts';
import { CutOff, type Link } from '../hosts/link';
import { qualify } from '../hosts/qualify';
import { transferCommit, type End } from './bundles';

/** The operator's own assignment, with qualified ids. Nothing is relayed that no such row names. */
const Relay = z.object({
  id: z.string(),
  taskId: TaskId,
  memberId: MemberId,
  /** When last seen its task was not open or had gone to someone else, and nothing has happened to it since. */
  resting: z.boolean(),
});
type Relay = z.infer<typeof Relay>;

const isLinkFailure = (error: unknown): boolean =>
  error instanceof CutOff ||
  (error instanceof CockpitError && (error.code === 'HOST_OFFLINE' || error.code === 'HOST_NOT_FOUND'));

function subjectOf(event: CockpitEvent): string | null {
  if (event.type === 'task.saved') return event.task.id;
  if (event.type === 'session.saved') return event.session.id;
  if (event.type === 'turn.saved') return event.turn.sessionId;
  if (event.type === 'relay.changed') return event.sessionId;
  return event.type === 'task.removed' || event.type === 'session.removed' ? event.id : null;
}

/**
 * Carries messages and reports between a task and its assignee on another host, whenever both are connected.
 * Each side remembers the last one that it took, so a round that is cut anywhere can simply be run again.
 */
export class Relays {
  readonly #rows: Table<Relay>;
  readonly #queues = new SerialByKey<string>();
  readonly #nextRound = coalescedByKey((id: string) => this.#queues.run(id, () => this.#round(id)));
  #closed = false;

  constructor(
    db: Database,
    private readonly hosts: Hosts,
    private readonly here: End,
    private readonly events: EventLog,
  ) {
    this.#rows = new Table(db, 'relays', Relay, ['resting']);
  }

  start(): void {
    this.events.subscribe(({ event }) => event.type.startsWith('task.') && this.#onEvent(event));
    this.hosts.on('event', (_link, event) => this.#onEvent(event));
    this.hosts.on('replaced', (link) => this.#through(link).forEach((relay) => this.#wake(relay)));
    const wakeBusy = (link: Link): void => this.#through(link).forEach((relay) => relay.resting || this.#wake(relay));
    this.hosts.on('state', (link) => link.state === 'connected' && wakeBusy(link));
    this.hosts.on('removed', wakeBusy);
    for (const link of this.hosts.all()) if (link.state === 'connected') wakeBusy(link);
  }

  close(): void {
    this.#closed = true;
  }

  async assign({ task, revision, session }: ParsedInputOf<'task.assign'>): Promise<Task> {
    const [ownerHost, assigneeHost] = [hostOf(task), hostOf(session)];
    if (!assigneeHost) {
      const message = `A task of ${ownerHost} cannot be assigned on this machine, since ${ownerHost} could then instruct an agent here. Make it a task of a workspace here.`;
      throw new CockpitError('FORBIDDEN', message);
    }
    const [owner, assignee] = [this.#end(ownerHost), this.#end(assigneeHost)];
    const offer = await owner.call('relay.offer', { task: ownId(task), revision });
    const member = await assignee.call('relay.member', { session: ownId(session) });
    const toMerge: string[] = [];
    for (const commit of offer.commits)
      if (await transferCommit(commit, { end: owner, cwd: offer.cwd }, { end: assignee, cwd: member.cwd }))
        toMerge.push(commit);

    const [taskId, memberId] = [
      ownerHost ? qualified(ownerHost, offer.id) : offer.id,
      qualified(assigneeHost, member.id),
    ];
    const relay = { id: `${taskId} ${memberId}`, taskId, memberId, resting: false };
    const assignment = { member: memberId, label: qualified(assigneeHost, member.label), base: offer.base, toMerge };
    const assigned = await this.#queues
      .run(relay.id, () => {
        this.#rows.replace(relay);
        return owner.call('relay.assign', { task: offer.id, revision, ...assignment });
      })
      .finally(() => this.#wake(relay));
    return ownerHost ? qualify(Task, assigned, ownerHost) : assigned;
  }

  #end(host: string | undefined): End {
    const link = host === undefined ? null : this.hosts.get(host);
    return link ? { call: (name, input) => link.callAsIs(name, input) } : this.here;
  }

  #through({ name }: Link): Relay[] {
    if (this.#closed) return [];
    return this.#rows.select('').filter(({ taskId, memberId }) => [hostOf(taskId), hostOf(memberId)].includes(name));
  }

  #onEvent(event: CockpitEvent): void {
    const subject = subjectOf(event);
    if (subject === null || this.#closed) return;
    for (const relay of this.#rows.select('WHERE taskId = ? OR memberId = ?', subject, subject))
      if (!relay.resting || relay.taskId === subject || event.type === 'relay.changed') this.#wake(relay);
  }

  #wake({ id, resting }: Relay): void {
    if (resting) this.#rows.update(id, { resting: false });
    const round = this.#nextRound(id);
    inBackground(
      'relay a task',
      round.catch((error: unknown) => {
        if (!isLinkFailure(error) && !this.#closed) throw error;
      }),
    );
  }

  async #round(id: string): Promise<void> {
    const relay = this.#closed ? undefined : this.#rows.get(id);
    if (!relay) return;
    // The round before may have laid it to rest after this one was asked for.
    if (relay.resting) this.#rows.update(id, { resting: false });
    const [task, member, session] = [ownId(relay.taskId), relay.memberId, ownId(relay.memberId)];
    const [owner, assigneeHost = ''] = [this.#end(hostOf(relay.taskId)), hostOf(member)];
    if (!this.hosts.has(assigneeHost)) {
      const text = `${assigneeHost} is no longer a host. Add it again, or assign the task to another session.`;
      const { task: kept } = await owner.call('relay.poll', {
        task,
        member,
        received: RECEIVED_ALL,
        stall: { kind: 'session-gone', text },
      });
      if (!kept) this.#rows.delete(id);
      return;
    }

    const assignee = this.#end(assigneeHost);
    const { cwd, received, stall: observed, reports } = await assignee.call('relay.reports', { task, session });
    const stall = shortStall(observed, `On ${assigneeHost}: `);
    for (const report of reports) {
      const { wantedIn } = await owner.call('relay.take', { task, member, report });
      const commit = report.action.verb === 'report' && report.action.commit;
      if (wantedIn === null || !commit) continue;
      const problem = await transferCommit(commit, { end: assignee, cwd }, { end: owner, cwd: wantedIn }).then(
        () => 'The task’s folder is no longer a repository.',
        (error: Error) => (isLinkFailure(error) ? Promise.reject(error) : error.message),
      );
      await owner.call('relay.take', { task, member, report, problem });
    }
    const { task: copy, messages } = await owner.call('relay.poll', { task, member, received, stall });
    await assignee.call('relay.deliver', { task, session, member, copy, messages, taken: reports.at(-1)?.seq ?? 0 });

    if (this.#closed) return;
    if (!copy) this.#rows.delete(id);
    // More messages may wait, and a stall shows only once nothing is on its way.
    else if (messages.length + reports.length > 0) this.#wake({ ...relay, resting: false });
    else if (copy.status !== 'open' || copy.attempt?.sessionId !== member) this.#rows.update(id, { resting: true });
  }
}
