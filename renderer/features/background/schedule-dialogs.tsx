import { useState, type ReactElement } from 'react';
import type { Schedule } from '../../../shared/features/background/model';
import { intervalText, timeIn } from '../../../shared/features/background/text';
import type { InputOf } from '../../../shared/protocol/commands';
import { cockpit, useCommand, useField } from '../../data';
import { StartAtLogin } from '../../entities';
import { FormDialog, Select, TextField, WhenLoaded } from '../../ui';
import { useModes, useRunFields } from './fields';
import { showBackground } from './page';

const PREVIEWED = 3;

function useTiming(existing?: Schedule): {
  timing: InputOf<'schedule.preview'> & Pick<Schedule, 'name' | 'whenMissed'>;
  fields: ReactElement;
} {
  const [name, setName] = useField('name', existing?.name ?? '');
  const [when, setWhen] = useField(
    'when',
    existing ? (existing.cron ?? intervalText(existing.everySeconds ?? 0)) : '0 9 * * 1-5',
  );
  const [zone, setZone] = useField('zone', existing?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone);
  const [whenMissed, setWhenMissed] = useField<Schedule['whenMissed']>('whenMissed', existing?.whenMissed ?? 'skip');
  const field = /^\s*\d+\s*[a-z]*\s*$/i.test(when) ? 'every' : 'cron';
  const preview = useCommand('schedule.preview', { [field]: when, zone });
  const zones = [...new Set([zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])];
  return {
    timing: { name, [field]: when, zone, whenMissed },
    fields: (
      <div className="two-columns">
        <TextField label="Name" value={name} onChange={setName} />
        <Select
          label="If it is missed while off or asleep"
          value={whenMissed}
          onChange={setWhenMissed}
          choices={[
            ['skip', 'Skip it'],
            ['once', 'Run once afterwards'],
          ]}
        />
        <TextField label="Cron, or an interval such as 15m" value={when} onChange={setWhen} />
        <Select label="Time zone" value={zone} onChange={setZone} choices={zones.map((each) => [each, each])} />
        <div className="whole-row next-times" role="status">
          <WhenLoaded query={preview}>
            {({ times, zone: shown }) => times.slice(0, PREVIEWED).map((at) => <p key={at}>{timeIn(shown, at)}</p>)}
          </WhenLoaded>
        </div>
      </div>
    ),
  };
}

export function NewScheduleDialog(): ReactElement {
  const { timing, fields: timingFields } = useTiming();
  const { settings, host, isComplete, fields } = useRunFields();
  const run = async (): Promise<void> =>
    showBackground('schedules', (await cockpit.at(host).call('schedule.create', { ...settings, ...timing })).id);
  return (
    <FormDialog title="New schedule" submit={{ label: 'Create', run, disabled: !isComplete || !timing.name.trim() }}>
      {timingFields}
      {fields}
      <StartAtLogin />
    </FormDialog>
  );
}

export function EditScheduleDialog({ schedule }: { schedule: Schedule }): ReactElement {
  const { timing, fields } = useTiming(schedule);
  const [prompt, setPrompt] = useField('prompt', schedule.prompt);
  const run = (): Promise<unknown> => cockpit.call('schedule.update', { schedule: schedule.id, prompt, ...timing });
  return (
    <FormDialog title="Edit schedule" submit={{ label: 'Save', run }}>
      {fields}
      <TextField label="Prompt" rows={4} value={prompt} onChange={setPrompt} />
    </FormDialog>
  );
}

export function ReauthorizeDialog({ schedule }: { schedule: Schedule }): ReactElement {
  const [mode, setMode] = useState(schedule.mode ?? '');
  const run = (): Promise<unknown> => cockpit.call('schedule.reauthorize', { schedule: schedule.id, mode });
  return (
    <FormDialog title={`Reauthorize “${schedule.name}”?`} submit={{ label: 'Reauthorize', run }}>
      <p className="muted">
        Its future runs get your current rules, and this mode. One that is under way keeps what it has.
      </p>
      <Select label="Permissions" value={mode} onChange={setMode} choices={useModes(schedule.agent, schedule.host)} />
    </FormDialog>
  );
}
