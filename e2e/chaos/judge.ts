import type { Client } from '../../shared/protocol/client';
import { readIfThere } from '../support/sandbox';
import { MARK, type Operator } from './operator';

const linesOf = (...path: string[]) => (readIfThere(...path) ?? '').split('\n').filter(Boolean);

/** What happened is read from the agents' log and from the commands' own effects. The store is only asked what it kept. */
export async function judge(operator: Operator, client: Client, log: string, cwd: string) {
  const { orders, decisions, sessions, answeredParked, dismissed, bugs } = operator;
  const entries = linesOf(log).map((line) => JSON.parse(line) as { session: string; did: string; text: string });
  const effects = linesOf(cwd, 'effects');
  const violations = bugs.map((message) => `A command failed unexpectedly: ${message}`);
  const found = <Value>(asking: Promise<Value>) => asking.catch(() => null);

  for (const { text } of entries)
    if (!orders.has(MARK.exec(text)?.[0] ?? '')) violations.push(`An agent got what nobody sent: ${text}`);
  for (const [mark, order] of orders) {
    const about = entries.filter(({ text }) => MARK.exec(text)?.[0] === mark);
    const [heard, ran] = ['heard', 'ran'].map((deed) => about.filter(({ did }) => did === deed).length);
    const took = effects.filter((line) => line === mark).length;
    const turn = order.turnId && (await found(client.call('turn.show', { turn: order.turnId })));
    const task = order.taskId && (await found(client.call('task.show', { task: order.taskId })));
    const created = order.createdId && (await found(client.call('task.show', { task: order.createdId })));
    const job = order.jobId && (await found(client.call('job.peek', { job: order.jobId })));
    const results = task ? task.timeline.filter(({ kind }) => kind === 'complete').length : 0;
    const broken = {
      'ran without a decision': ran + took > 0 && !order.allowed,
      'arrived or ran twice': Math.max(heard, ran, took, results) > 1,
      'reached the wrong agent': about.some(({ session }) => session !== order.sessionId),
      'was acknowledged and then lost': [turn, task, created, job].includes(null) || (task && !task.attempt),
      'was reported, and the report lost': order.reports && took > 0 && results === 0,
      'is on record as done, and never happened':
        (turn && turn.state === 'completed' && heard === 0) || (job && job.status === 'completed' && took === 0),
    };
    for (const [what, isSo] of Object.entries(broken)) if (isSo) violations.push(`${mark} ${what}`);
  }
  for (const [id, verb] of decisions) {
    const approval = await found(client.call('approval.show', { id }));
    // A parked card waits again when its agent dies before it is told.
    const waitedAgain = approval?.parked && approval.decision === null;
    if (approval?.decision !== verb && !waitedAgain) violations.push(`The decision on ${id} was lost`);
  }
  for (const [id, isBack] of dismissed) if (isBack) violations.push(`The dismissed item ${id} came back`);
  for (const session of sessions)
    if (!(await found(client.call('session.show', { session })))) violations.push(`The session ${session} was lost`);

  const count = (field: 'turnId' | 'jobId') => [...orders.values()].filter((order) => order[field]).length;
  const tasks = new Set([...orders.values()].flatMap(({ taskId }) => taskId ?? [])).size;
  return {
    violations,
    work: {
      ...{ turns: count('turnId'), decisions: decisions.size, parked: answeredParked.size, dismissed: dismissed.size },
      ...{ tasks, jobs: count('jobId'), effects: effects.length },
    },
  };
}
