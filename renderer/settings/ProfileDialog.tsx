import { type ReactElement, useState } from 'react';
import type { Profile } from '../../shared/model/agent';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { FormDialog } from '../ui/Dialog';

const BLANK: Profile = {
  name: '',
  agent: 'claude',
  command: '',
  args: [],
  env: [],
  configHome: '',
  notes: '',
  mode: '',
  check: [],
  advice: '',
};

export function ProfileDialog({ existing }: { existing?: Profile }): ReactElement {
  const agents = useCockpit((state) => state.agents).filter(({ kind }) => kind !== 'profile');
  const [profile, setProfile] = useState(existing ?? BLANK);
  const base = agents.find(({ name }) => name === profile.agent);
  const change = (changes: Partial<Profile>): void => setProfile({ ...profile, ...changes });
  const words = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  const run = (): Promise<unknown> =>
    cockpit.call('profile.add', {
      ...profile,
      args: words(profile.args),
      env: words(profile.env),
      check: words(profile.check),
    });

  const line = (
    field: 'name' | 'command' | 'configHome' | 'notes' | 'advice',
    label: string,
    placeholder: string,
  ): ReactElement => (
    <label className="field">
      <span>{label}</span>
      <input
        className="input"
        placeholder={placeholder}
        spellCheck={false}
        readOnly={field === 'name' && Boolean(existing)}
        value={profile[field]}
        onChange={({ target }) => change({ [field]: target.value })}
      />
    </label>
  );
  const lines = (field: 'args' | 'env' | 'check', label: string, placeholder: string): ReactElement => (
    <label className="field">
      <span>{label}</span>
      <textarea
        className="input"
        rows={2}
        placeholder={placeholder}
        spellCheck={false}
        value={profile[field].join('\n')}
        onChange={({ target }) => change({ [field]: target.value.split('\n') })}
      />
    </label>
  );
  const choice = (field: 'agent' | 'mode', label: string, options: [string, string][]): ReactElement => (
    <label className="field">
      <span>{label}</span>
      <select
        className="input"
        value={profile[field]}
        onChange={({ target }) => change({ mode: '', [field]: target.value })}
      >
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );

  return (
    <FormDialog
      title={existing ? 'Edit profile' : 'New profile'}
      submit={{ label: 'Save', run, disabled: !profile.name }}
    >
      <div className="two-columns">
        {line('name', 'Name', 'work')}
        {choice(
          'agent',
          'Agent',
          agents.map(({ name, label }) => [name, label]),
        )}
        {line('command', 'Command', base?.needsProfile ? 'The program that speaks ACP' : 'The agent’s usual one')}
        {line('configHome', 'Config home', 'The agent’s usual one')}
        {lines('args', 'Arguments, one a line', '--model\nopus')}
        {lines('env', 'Environment, one a line', 'NAME=value')}
        {choice('mode', 'Default mode', [['', 'Pass none'], ...Object.entries(base?.modes ?? {})])}
        {line('notes', 'Notes', 'What it is good for')}
        {lines('check', 'Health check, one word a line', 'aws\nsts')}
        {line('advice', 'Advice when it fails', 'Log in again')}
      </div>
    </FormDialog>
  );
}
