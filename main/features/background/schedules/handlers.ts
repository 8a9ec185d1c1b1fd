import { CockpitError } from '../../../../shared/contract/errors';
import { ASK_MODE } from '../../../../shared/features/agents/model';
import { Schedule } from '../../../../shared/features/background/model';
import type { scheduleCommands } from '../../../../shared/features/background/runs';
import { adapterOf, resolveMode } from '../../../agents/registry';
import { ALLOW, DENY } from '../../../agents/requests';
import { toApproval } from '../../../core/approvals/approval-row';
import { checkMessage } from '../../../core/turns/message';
import type { Caller, HandlersFor } from '../../../foundation/api/handlers';
import type { BackgroundContext } from '../context';
import { termsFrom } from '../runs/handlers';
import type { Runs } from '../runs/runs';
import type { ScheduleRow, Schedules } from './schedules';
import { firingsFrom, nextAfter, timingFrom } from './timing';

const PREVIEWED = 5;

export function scheduleHandlers(
  schedules: Schedules,
  runs: Runs,
  context: BackgroundContext,
): HandlersFor<typeof scheduleCommands> {
  const { gate, rules, agents, approvals, approvalStore, journal } = context;
  const { records } = schedules;

  const named = (name: string): ScheduleRow | undefined => records.rows.select('WHERE name = ?', name)[0];
  const select = (idOrName: string, caller?: Caller): ScheduleRow =>
    records.get(named(idOrName)?.id ?? idOrName, caller);
  const rulesInForce = (): string[] =>
    rules.list().flatMap(({ id, decision, sessionId }) => (decision === 'allow' && sessionId === null ? id : []));
  const revise = ({ id }: ScheduleRow, patch: Partial<ScheduleRow>): Schedule =>
    Schedule.parse(records.update(id, { ...patch, revision: records.get(id).revision + 1 }));

  function checkName(name: string | undefined, own?: string): void {
    if (name !== undefined && (named(name)?.id ?? own) !== own)
      throw new CockpitError('NAME_TAKEN', `There is already a schedule named "${name}".`);
  }

  return {
    'schedule.create': async (input, call) => {
      const row = await records.once(call, input, async (stamp) => {
        const { name, whenMissed } = input;
        const timing = timingFrom(input);
        const { ruleIds, mode, ...terms } = await termsFrom(context, call.caller, input);
        checkName(name);
        // The agent's own setting could change under it.
        const shown = { name, ...terms, mode: mode ?? ASK_MODE, ...timing, whenMissed };
        const detail = { kind: 'tool' as const, tool: 'a new schedule', input: shown };
        await gate.pass(call, { key: stamp.requestKey, tool: 'Schedule', input: shown, cwd: terms.cwd, detail }, () => {
          checkName(name);
          return records.insert({
            ...stamp,
            ...shown,
            ruleIds: ruleIds ?? rulesInForce(),
            nextAt: nextAfter(timing, Date.now()),
          });
        });
      });
      return Schedule.parse(row);
    },
    'schedule.preview': (input) => {
      const timing = timingFrom(input);
      return { zone: timing.zone, times: firingsFrom(timing, nextAfter(timing, Date.now()), PREVIEWED) };
    },
    'schedule.list': (_input, { caller }) => Schedule.array().parse(records.list(caller, 'true')),
    'schedule.show': ({ schedule }, { caller }) => {
      const row = select(schedule, caller);
      const occurrences = schedules
        .occurrencesOf(row.id)
        .map((each) => ({ ...each, run: each.runId === null ? null : runs.toRun(runs.records.get(each.runId)) }));
      return { ...Schedule.parse(row), next: firingsFrom(row, row.nextAt, PREVIEWED), occurrences };
    },
    'schedule.update': async ({ schedule, name, prompt, whenMissed, cron, every, zone }) => {
      const adapter = adapterOf(await agents.choose(select(schedule).agent));
      const row = select(schedule);
      checkName(name, row.id);
      const when =
        (cron ?? every) ? { cron, every } : row.cron === null ? { every: `${row.everySeconds}s` } : { cron: row.cron };
      const timing = timingFrom({ ...when, zone: zone ?? row.zone });
      const isSame = timing.cron === row.cron && timing.everySeconds === row.everySeconds && timing.zone === row.zone;
      const nextAt = isSame || row.nextAt === null ? row.nextAt : nextAfter(timing, Date.now());
      return revise(row, { name, prompt: prompt && checkMessage(prompt, adapter), whenMissed, ...timing, nextAt });
    },
    'schedule.reauthorize': async ({ schedule, mode }) => {
      const row = select(schedule);
      resolveMode(adapterOf(await agents.choose(row.agent)), mode);
      return revise(row, { mode: mode || undefined, ruleIds: rulesInForce() });
    },
    'schedule.pause': ({ schedule }, { caller }) => revise(select(schedule, caller), { nextAt: null }),
    'schedule.resume': ({ schedule }) => {
      const row = select(schedule);
      return revise(row, { nextAt: row.nextAt ?? nextAfter(row, Date.now()) });
    },
    'schedule.run-now': ({ schedule }) => {
      const row = select(schedule);
      schedules.fire(row, Date.now());
      return Schedule.parse(row);
    },
    'schedule.remove': ({ schedule }, { caller }) => {
      const row = select(schedule, caller);
      records.delete(row);
      return Schedule.parse(row);
    },
    'schedule.decide': async ({ action: id, ...content }) => {
      const { decision, revision, request, fingerprint } = content;
      const occurrence = schedules.occurrences.get(content.occurrence);
      if (!occurrence?.runId)
        throw new CockpitError(
          'OCCURRENCE_NOT_FOUND',
          'No occurrence of that id has a run. See: wheelhouse schedule show',
        );
      const run = runs.records.get(occurrence.runId);
      const action = { id, content };
      if (journal.has(run.id, action)) return toApproval(approvalStore.get(request));
      if (revision !== occurrence.revision)
        throw new CockpitError('REVISION_CHANGED', `That occurrence is of revision ${occurrence.revision}.`);
      if (approvalStore.get(request).sessionId !== run.sessionId)
        throw new CockpitError('APPROVAL_NOT_FOUND', 'That request is not this occurrence’s.');
      const record = (): void => runs.records.change(run.id, () => journal.add(run.id, 'decided', decision, action));
      return toApproval(await approvals.decide(request, fingerprint, decision === 'allow' ? ALLOW : DENY, record));
    },
  };
}
