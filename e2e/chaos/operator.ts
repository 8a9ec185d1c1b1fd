import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import type { Approval } from '../../shared/features/approvals/model';
import type { Client } from '../../shared/protocol/client';
import { toFailure } from '../../shared/protocol/errors';
import type { Random } from './random';
import type { Victim } from './victim';

export const MARK = /mark-\d+/;

const ACP_PROFILE = {
  name: 'chaos',
  agent: 'acp',
  command: process.execPath,
  args: [fileURLToPath(new URL('acp-agent.mjs', import.meta.url))],
};
const TEAM = { practice: 2, [ACP_PROFILE.name]: 1 };

/** Something that the operator asked for, and what it was told. */
export interface Order {
  /** The one session that it is for; null for a job of the operator's. */
  sessionId: string | null;
  wanted: boolean;
  /** An Allow for it has left, whatever came of that. */
  allowed: boolean;
  turnId?: string;
  /** The task that it briefs, or that it reports on. */
  taskId?: string;
  /** The task that was made for it, whether or not it could then be assigned. */
  createdId?: string;
  jobId?: string;
  reports?: boolean;
}

/** Keeps agents busy through turns, requests, tasks and jobs, and notes every promise that it is given. */
export function operatorOf(victim: Victim, random: Random, cwd: string, repeating: number) {
  const orders = new Map<string, Order>();
  const decisions = new Map<string, string>();
  const sessions = new Set<string>();
  const answeredParked = new Set<string>();
  /** Whether each inbox item that was dismissed has shown again. */
  const dismissed = new Map<string, boolean>();
  const bugs: string[] = [];
  const toReport = new Map<string, string>();

  /** As a careful script does: a write that was cut off is repeated with its key, as is a share of the others. Null for a refusal. */
  const call = async <Result>(send: (client: Client, key: string) => Promise<Result>): Promise<Result | null> => {
    const key = randomUUID();
    for (let repeats = random.fraction() < repeating ? 1 : 0; ;) {
      const client = await victim.client();
      try {
        const result = await send(client, key);
        if (repeats-- === 0) return result;
      } catch (error) {
        if (client.closedBy) continue;
        const { code, message } = toFailure(error);
        if (code === 'INTERNAL') bugs.push(message);
        return null;
      }
    }
  };

  function order(sessionId: string | null, fields: Partial<Order> = {}) {
    const mark = `mark-${orders.size + 1}`;
    orders.set(mark, { sessionId, wanted: random.fraction() < 0.8, allowed: false, ...fields });
    return [mark, orders.get(mark)!] as const;
  }

  async function send(session: string, command: (mark: string) => string, fields: Partial<Order> = {}) {
    const [mark, made] = order(session, fields);
    made.turnId = (await call((client, key) => client.call('send', { session, text: command(mark) }, key)))?.id;
    return made;
  }
  const effect = (mark: string) => `echo ${mark} >> ${cwd}/effects`;

  const work = {
    message: (session: string) => send(session, effect),
    async job() {
      const [mark, made] = order(null, { wanted: true, allowed: true });
      made.jobId = (await call((client, key) => client.call('job.start', { command: effect(mark), cwd }, key)))?.id;
    },
    async task(session: string) {
      const open = toReport.get(session);
      if (open && toReport.delete(session)) {
        const report = `"$WHEELHOUSE_CLI" task report ${open} complete --summary done --evidence none`;
        return send(session, (mark) => `${report} && ${effect(mark)}`, { taskId: open, reports: true });
      }
      // A brief is no command, so its request is denied.
      const [mark, made] = order(session, { wanted: false });
      const task = await call((client, key) => client.call('task.create', { cwd, title: 'Chaos', spec: mark }, key));
      made.createdId = task?.id;
      const assigned =
        task && (await call((client, key) => client.call('task.assign', { task: task.id, revision: 1, session }, key)));
      if (assigned) toReport.set(session, (made.taskId = assigned.id));
    },
  };

  async function answer({ id, fingerprint, detail, parked }: Approval) {
    const asked = orders.get(MARK.exec(JSON.stringify(detail))?.[0] ?? '');
    const verb = asked?.wanted ? 'allow' : 'deny';
    const decide = (how: 'allow' | 'deny', shown: string) =>
      call((client, key) => client.call(`approval.${how}`, { id, fingerprint: shown }, key));
    // As from a window that shows something else. It must be refused.
    if (await decide('allow', '0'.repeat(64))) return;
    if (asked?.wanted) asked.allowed = true;
    if (parked) answeredParked.add(id);
    if (!(await decide(verb, fingerprint))) return;
    decisions.set(id, verb);
    // As from a second window, which is too late. A parked card may be waiting again.
    if (verb === 'allow' && !parked) await decide('deny', fingerprint);
  }

  /** One look at everything. Gives how much is still under way. */
  async function round(addsWork: boolean) {
    const now = await call((client) => client.call('snapshot', { archived: false }));
    if (!now) return Infinity;
    const steps: Promise<unknown>[] = now.approvals.filter(({ state }) => state === 'pending').map(answer);
    for (const { id } of now.outcomes) {
      if (dismissed.has(id)) dismissed.set(id, true);
      else if (addsWork && random.fraction() < 0.3)
        steps.push(
          call((client, key) => client.call('inbox.dismiss', { id }, key)).then(
            (done) => done && dismissed.set(id, false),
          ),
        );
    }
    // An inbox item keeps an archived session in the snapshot.
    const own = now.sessions.filter(({ agent, archivedAt }) => agent in TEAM && archivedAt === null);
    for (const [agent, count] of Object.entries(TEAM)) {
      if (own.filter((session) => session.agent === agent).length >= count) continue;
      const started = call((client, key) => client.call('session.new', { agent, cwd, mode: 'ask' }, key));
      steps.push(started.then((session) => session && sessions.add(session.id)));
    }
    for (const { id: turn, state } of now.turns)
      if (state === 'uncertain') steps.push(call((client) => client.call('turn.close', { turn })));
    for (const { id: session, process, actions } of own) {
      if (process === 'exited' || process === 'lost') {
        // Its parked card was answered above, and an Allow resumes it.
        if (now.approvals.some(({ sessionId, state }) => sessionId === session && state === 'pending')) continue;
        const verb = actions.some(({ name }) => name === 'resume') ? 'resume' : 'archive';
        steps.push(call((client, key) => client.call(`session.${verb}`, { session }, key)));
      } else if (addsWork && now.turns.filter(({ sessionId }) => sessionId === session).length < 2) {
        steps.push(work[random.weighted({ message: 7, task: 2, job: 1 })](session));
      }
    }
    await Promise.all(steps);
    return steps.length + now.turns.length;
  }

  return {
    orders,
    decisions,
    sessions,
    answeredParked,
    dismissed,
    bugs,
    call,
    round,
    prepare: () => call((client, key) => client.call('profile.add', ACP_PROFILE, key)),
    greet: (session: string) => send(session, effect, { wanted: true }),
  };
}

export type Operator = ReturnType<typeof operatorOf>;
