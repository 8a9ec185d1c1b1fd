import type { ReactElement } from 'react';
import type { Profile } from '../../../shared/features/agents/model';
import type { DraftPlace } from '../../../shared/features/drafts/model';
import { cockpit, openForm, useFields, useReplica } from '../../data';
import { ErrorText, FormDialog, Select, TextField } from '../../ui';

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

function ProfileDialog({ existing, blank = BLANK }: { existing?: Profile; blank?: Profile }): ReactElement {
  const all = useReplica((state) => state.agents);
  const agents = all.filter(({ kind }) => kind !== 'profile');
  const [profile, change] = useFields(existing ?? blank);
  const base = agents.find(({ name }) => name === profile.agent);
  const isAcp = Boolean(base?.needsProfile);

  const isTaken = !existing && all.some(({ name, kind }) => kind === 'profile' && name === profile.name);
  const words = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  const run = (): Promise<unknown> =>
    cockpit.call('profile.add', {
      ...profile,
      args: words(profile.args),
      env: words(profile.env),
      check: words(profile.check),
    });

  const line = (
    field: 'name' | 'command' | 'configHome' | 'mode' | 'notes' | 'advice',
    label: string,
    placeholder: string,
  ): ReactElement => (
    <TextField
      {...{ label, placeholder }}
      spellCheck={false}
      readOnly={field === 'name' && Boolean(existing)}
      value={profile[field]}
      onChange={(text) => change({ [field]: text })}
    />
  );
  const lines = (field: 'args' | 'env' | 'check', label: string, placeholder: string): ReactElement => (
    <TextField
      {...{ label, placeholder }}
      rows={2}
      spellCheck={false}
      value={profile[field].join('\n')}
      onChange={(text) => change({ [field]: text.split('\n') })}
    />
  );
  const choice = (field: 'agent' | 'mode', label: string, options: [string, string][]): ReactElement => (
    <Select
      label={label}
      value={profile[field]}
      choices={options}
      onChange={(value) => change({ mode: '', [field]: value })}
    />
  );

  return (
    <FormDialog
      title={existing ? 'Edit profile' : isAcp ? 'New ACP agent' : 'New profile'}
      submit={{ label: 'Save', run, disabled: !profile.name || isTaken || (isAcp && !profile.command) }}
      alternative={isTaken ? { label: 'Replace it', run } : undefined}
    >
      <div className="two-columns">
        {line('name', 'Name', 'work')}
        {choice(
          'agent',
          'Agent',
          agents.map(({ name, label }) => [name, label]),
        )}
        {line('command', 'Command', isAcp ? 'The program that speaks ACP' : 'The agent’s usual one')}
        {!isAcp && line('configHome', 'Config home', 'The agent’s usual one')}
        {lines('args', 'Arguments, one per line', isAcp ? '--acp' : '--model\nopus')}
        {lines('env', 'Environment, one per line', 'NAME=value')}
        {isAcp
          ? line('mode', 'Default mode', 'The agent’s usual one')
          : choice('mode', 'Default mode', [['', 'Use the agent’s default'], ...Object.entries(base?.modes ?? {})])}
        {line('notes', 'Notes', 'What it is good for')}
        {lines('check', 'Health check, one word per line', 'aws\nsts')}
        {line('advice', 'Advice when it fails', 'Log in again')}
      </div>
      {isTaken && (
        <ErrorText>There is already a profile named “{profile.name}”. Choose another name, or replace it.</ErrorText>
      )}
    </FormDialog>
  );
}

export const profileDraft = (name = '(new)'): DraftPlace => ({ owner: '', name: `profile ${name}` });

export const editProfile = (existing?: Profile): Promise<void> =>
  openForm(<ProfileDialog existing={existing} />, profileDraft(existing?.name));

export const addAcpAgent = (): Promise<void> =>
  openForm(<ProfileDialog blank={{ ...BLANK, agent: 'acp' }} />, profileDraft('(new ACP agent)'));
