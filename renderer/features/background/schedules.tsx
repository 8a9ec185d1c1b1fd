import { CalendarClock } from 'lucide-react';
import type { ReactElement } from 'react';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { describeMatch } from '../../../shared/features/approvals/rule';
import type { Schedule } from '../../../shared/features/background/model';
import { limitFacts, occurrenceText, timeIn, timingText } from '../../../shared/features/background/text';
import type { OutputOf } from '../../../shared/protocol/commands';
import { cockpit, openForm, useReplica } from '../../data';
import { agentLabel, displayPath } from '../../entities';
import { Bullets, confirmDanger, openDialog, Part, ToneIcon, VirtualList } from '../../ui';
import { useRequesterName, workspaceDraft } from './fields';
import { showBackground } from './page';
import { detailView, Head, type Item, type TabSpec } from './parts';
import { RUN_TONES } from './runs';
import { EditScheduleDialog, NewScheduleDialog, ReauthorizeDialog } from './schedule-dialogs';

function asItem(schedule: Schedule): Item {
  const { id, name, nextAt, createdAt } = schedule;
  return {
    id,
    title: name,
    word: nextAt === null ? 'Paused' : timingText(schedule),
    tone: nextAt === null ? 'off' : 'waiting',
    at: createdAt,
  };
}

function Body({ value: schedule }: { value: OutputOf<'schedule.show'> }): ReactElement {
  const { id, zone, nextAt, occurrences } = schedule;
  const rules = useReplica((state) => state.rules);
  const requester = useRequesterName();
  const granted = (schedule.ruleIds ?? []).flatMap((each) => (rules[each] ? describeMatch(rules[each].match) : []));
  const call = (verb: 'run-now' | 'pause' | 'resume') => () => cockpit.call(`schedule.${verb}`, { schedule: id });
  return (
    <>
      <Head
        item={asItem(schedule)}
        actions={{
          'Run now': call('run-now'),
          [nextAt === null ? 'Resume' : 'Pause']: call(nextAt === null ? 'resume' : 'pause'),
          'Edit…': () => openForm(<EditScheduleDialog schedule={schedule} />, { owner: id, name: 'edit' }),
          'Reauthorize…': () => openDialog(<ReauthorizeDialog schedule={schedule} />),
          'Remove…': () =>
            confirmDanger(
              `Remove “${schedule.name}”?`,
              'It starts no more runs. Its existing runs continue, and stay in the list of runs.',
              'Remove',
              () => cockpit.call('schedule.remove', { schedule: id }).then(() => showBackground('schedules')),
            ),
        }}
        facts={{
          Prompt: schedule.prompt,
          Agent: `${agentLabel(schedule.agent, schedule.host)} in ${displayPath(schedule.cwd, schedule.host)}`,
          Permissions: schedule.mode === ASK_MODE ? 'Asks before acting' : schedule.mode,
          ...limitFacts(schedule),
          Rules: granted.join('\n') || 'None',
          'If missed': schedule.whenMissed === 'skip' ? 'Skipped' : 'Run once afterwards',
          'Asked by': requester(schedule.askedBy),
        }}
      />
      <Bullets heading="Next" items={schedule.next.map((at) => timeIn(zone, at))} />
      <Part heading="Past runs">
        {occurrences.length === 0 && <p className="muted">It has not fired yet.</p>}
        <VirtualList items={occurrences} keyOf={(each) => each.id} rowHeight={32}>
          {(each) => (
            <button className="link-row" disabled={!each.run} onClick={() => showBackground('runs', each.run?.id)}>
              <ToneIcon tone={each.run ? RUN_TONES[each.run.state] : 'off'} />
              <span>{timeIn(zone, each.dueAt)}</span>
              <span className="muted truncate push-right" title={occurrenceText(each)}>
                {occurrenceText(each)}
              </span>
            </button>
          )}
        </VirtualList>
      </Part>
    </>
  );
}

export const schedules: TabSpec = {
  label: 'Schedules',
  icon: CalendarClock,
  whenEmpty: 'A schedule starts a run at set times, with the permissions that you give it now.',
  list: async () => (await cockpit.call('schedule.list', {})).map(asItem),
  create: { label: 'New schedule…', run: () => openForm(<NewScheduleDialog />, workspaceDraft('new schedule')) },
  Detail: detailView((schedule) => cockpit.call('schedule.show', { schedule }), Body),
};
