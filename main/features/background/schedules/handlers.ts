import { ASK_MODE } from '../../../../shared/features/agents/model';
import { Schedule } from '../../../../shared/features/background/model';
import type { scheduleCommands } from '../../../../shared/features/background/schedules';
import { CockpitError } from '../../../../shared/protocol/errors';
import { checkMessage } from '../../../agents/check-message';
import { adapterOf, resolveMode } from '../../../agents/registry';
import { ALLOW, DENY } from '../../../agents/requests';
import { toApproval } from '../../../core/approvals/approval-row';
import type { ApprovalStore } from '../../../core/approvals/approval-store';
import type { Approvals } from '../../../core/approvals/approvals';
import type { Gate } from '../../../core/approvals/gate';
import { receiptOf, type HandlersFor } from '../../../foundation/api/handlers';
import type { Clock } from '../../../foundation/clock/clock';
import type { Journal } from '../journal';
import type { Runs } from '../runs/runs';
import { settingsFrom, type SettingsContext } from '../runs/settings';
import type { ScheduleRow, Schedules } from './schedules';
import { firingsFrom, nextAfter, timingFrom } from './timing';

const PREVIEWED = 5;

interface Context extends SettingsContext {
  journal: Journal;
  approvals: Approvals;
  approvalStore: ApprovalStore;
  gate: Gate;
  clock: Clock;
}

export function scheduleHandlers(
  schedules: Schedules,
  runs: Runs,
  context: Context,
): HandlersFor<typeof scheduleCommands> {
  const { gate, rules, agents, approvals, approvalStore, journal, clock } = context;
  const { records } = schedules;

  const rulesInForce = (): string[] =>
    rules.list().flatMap(({ id, decision, sessionId }) => (decision === 'allow' && sessionId === null ? id : []));
  const revise = ({ id }: ScheduleRow, patch: Partial<ScheduleRow>): Schedule =>
    Schedule.parse(records.update(id, { ...patch, revision: records.get(id).revision + 1 }));

  function checkName(name: string | undefined, own?: string): void {
    if (name !== undefined && (schedules.named(name)?.id ?? own) !== own)
      throw new CockpitError('NAME_TAKEN', `There is already a schedule named "${name}". Choose another name.`);
  }

  return {
    'schedule.create': async (input, call) => {
      const row = await records.create(call, async (stamp) => {
        const { name, whenMissed } = input;
        const timing = timingFrom(input);
        const { ruleIds, mode, ...settings } = await settingsFrom(context, call.caller, input);
        checkName(name);
        // The agent's own setting could change under it.
        const shown = { name, ...settings, mode: mode ?? ASK_MODE, ...timing, whenMissed };
        const detail = { kind: 'tool' as const, tool: 'a new schedule', input: shown };
        await gate.pass(
          call,
          { key: receiptOf(call).key, tool: 'Schedule', input: shown, cwd: settings.cwd, detail },
          () => {
            checkName(name);
            return records.insert(stamp, {
              ...shown,
              ruleIds: ruleIds ?? rulesInForce(),
              nextAt: nextAfter(timing, clock.now()),
            });
          },
        );
      });
      return Schedule.parse(row);
    },
    'schedule.preview': (input) => {
      const timing = timingFrom(input);
      return { zone: timing.zone, times: firingsFrom(timing, nextAfter(timing, clock.now()), PREVIEWED) };
    },
    'schedule.list': (_input, { caller }) => Schedule.array().parse(records.list(caller, 'true')),
    'schedule.show': ({ schedule }) => {
      const row = schedules.select(schedule);
      const occurrences = schedules
        .occurrencesOf(row.id)
        .map((each) => ({ ...each, run: each.runId === null ? null : runs.toRun(runs.records.get(each.runId)) }));
      return { ...Schedule.parse(row), next: firingsFrom(row, row.nextAt, PREVIEWED), occurrences };
    },
    'schedule.update': async ({ schedule, name, prompt, whenMissed, cron, every, zone }) => {
      const adapter = adapterOf(await agents.choose(schedules.select(schedule).agent));
      const row = schedules.select(schedule);
      checkName(name, row.id);
      const when =
        (cron ?? every) ? { cron, every } : row.cron === null ? { every: `${row.everySeconds}s` } : { cron: row.cron };
      const timing = timingFrom({ ...when, zone: zone ?? row.zone });
      const isSame = timing.cron === row.cron && timing.everySeconds === row.everySeconds && timing.zone === row.zone;
      const nextAt = isSame || row.nextAt === null ? row.nextAt : nextAfter(timing, clock.now());
      return revise(row, { name, prompt: prompt && checkMessage(prompt, adapter), whenMissed, ...timing, nextAt });
    },
    'schedule.reauthorize': async ({ schedule, mode }) => {
      const row = schedules.select(schedule);
      resolveMode(adapterOf(await agents.choose(row.agent)), mode);
      return revise(row, { mode: mode || undefined, ruleIds: rulesInForce() });
    },
    'schedule.pause': ({ schedule }) => revise(schedules.select(schedule), { nextAt: null }),
    'schedule.resume': ({ schedule }) => {
      const row = schedules.select(schedule);
      return revise(row, { nextAt: row.nextAt ?? nextAfter(row, clock.now()) });
    },
    'schedule.run-now': ({ schedule }) => {
      const row = schedules.select(schedule);
      schedules.fire(row, clock.now());
      return Schedule.parse(row);
    },
    'schedule.remove': ({ schedule }) => {
      const row = schedules.select(schedule);
      records.delete(row);
      return Schedule.parse(row);
    },
    'schedule.decide': async ({ occurrence: id, decision, revision, request, fingerprint }, call) => {
      const receipt = receiptOf(call);
      if (receipt.recordId) return toApproval(approvalStore.get(request));
      const occurrence = schedules.occurrences.get(id);
      if (!occurrence?.runId)
        throw new CockpitError(
          'OCCURRENCE_NOT_FOUND',
          'No occurrence with that id has a run. See: wheelhouse schedule show',
        );
      const run = runs.records.get(occurrence.runId);
      if (revision !== occurrence.revision)
        throw new CockpitError(
          'REVISION_CHANGED',
          `That occurrence belongs to revision ${occurrence.revision} of the schedule. See: wheelhouse schedule show`,
        );
      if (approvalStore.get(request).sessionId !== run.sessionId)
        throw new CockpitError(
          'APPROVAL_NOT_FOUND',
          'That request belongs to another occurrence. See: wheelhouse schedule show',
        );
      const record = (): void =>
        runs.records.change(run.id, () => {
          receipt.save(run.id);
          journal.add(run.id, 'decided', decision);
        });
      return toApproval(await approvals.decide(request, fingerprint, decision === 'allow' ? ALLOW : DENY, record));
    },
  };
}
