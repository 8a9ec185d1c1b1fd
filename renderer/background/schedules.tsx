import { CalendarClock } from 'lucide-react';
import { useCallback, type ReactElement } from 'react';
import { describeMatch } from '../../shared/features/approvals/rule';
import type { Schedule } from '../../shared/features/background/model';
import { occurrenceText, timeIn, timingText } from '../../shared/features/background/text';
import type { OutputOf } from '../../shared/protocol/commands';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { showBackground } from '../stage/store';
import { openDialog } from '../ui/Dialog';
import { displayPath } from '../ui/paths';
import { WhenLoaded } from '../ui/use-loaded';
import { useAsker, workspaceDraft } from './fields';
import { Bullets, Head, Part, ToneIcon, useFresh, type Item, type Kind } from './parts';
import { RUN_TONES } from './runs';
import { EditScheduleDialog, NewScheduleDialog, ReauthorizeDialog, RemoveScheduleDialog } from './schedule-dialogs';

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

function Body({ schedule }: { schedule: OutputOf<'schedule.show'> }): ReactElement {
  const { id, zone, nextAt, occurrences } = schedule;
  const rules = useCockpit((state) => state.rules);
  const asker = useAsker();
  const granted = (schedule.ruleIds ?? []).flatMap((each) => (rules[each] ? describeMatch(rules[each].match) : []));
  const call = (verb: 'run-now' | 'pause' | 'resume') => () => cockpit.call(`schedule.${verb}`, { schedule: id });
  return (
    <>
      <Head
        item={asItem(schedule)}
        actions={{
          'Run now': call('run-now'),
          [nextAt === null ? 'Resume' : 'Pause']: call(nextAt === null ? 'resume' : 'pause'),
          'Edit…': () => openDialog(<EditScheduleDialog schedule={schedule} />, { owner: id, name: 'edit' }),
          'Reauthorize…': () => openDialog(<ReauthorizeDialog schedule={schedule} />),
          'Remove…': () => openDialog(<RemoveScheduleDialog schedule={schedule} />),
        }}
        facts={{
          Prompt: schedule.prompt,
          Agent: `${schedule.agent} in ${displayPath(schedule.cwd, schedule.host)}`,
          Mode: schedule.mode,
          Rules: granted.join('\n') || 'None',
          'If missed': schedule.whenMissed === 'skip' ? 'Skipped' : 'Run once afterwards',
          'Asked by': asker(schedule.askedBy),
        }}
      />
      <Bullets heading="Next" items={schedule.next.map((at) => timeIn(zone, at))} />
      <Part heading="Occurrences">
        {occurrences.length === 0 && <p className="muted">It has not fired yet.</p>}
        <ul>
          {occurrences.map((each) => (
            <li key={each.id}>
              <button className="task-link" disabled={!each.run} onClick={() => showBackground('runs', each.run?.id)}>
                <ToneIcon tone={each.run ? RUN_TONES[each.run.state] : 'off'} />
                <span>{timeIn(zone, each.dueAt)}</span>
                <span className="muted truncate push-right" title={occurrenceText(each)}>
                  {occurrenceText(each)}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </Part>
    </>
  );
}

function Detail({ id }: { id: string }): ReactElement {
  const loaded = useFresh(useCallback(() => cockpit.call('schedule.show', { schedule: id }), [id]));
  return (
    <WhenLoaded loaded={loaded} meanwhile="">
      {(schedule) => <Body schedule={schedule} />}
    </WhenLoaded>
  );
}

export const schedules: Kind = {
  label: 'Schedules',
  icon: CalendarClock,
  whenEmpty: 'A schedule starts a run at set times, with the permissions that you give it now.',
  list: async () => (await cockpit.call('schedule.list', {})).map(asItem),
  create: { label: 'New schedule…', run: () => openDialog(<NewScheduleDialog />, workspaceDraft('new schedule')) },
  Detail,
};
