import { useEffect, useRef, useState, type ReactElement } from 'react';
import { cockpit, openForm, useCommand, useField, useReplica } from '../../data';
import { addFolderOn, SshTerminal, useHost } from '../../entities';
import { FormDialog, Select, TextField } from '../../ui';
import './hosts.css';

const SUGGESTED = 12;
const KINDS: [string, string][] = [
  ['ssh', 'Another machine, over SSH'],
  ['wsl', 'WSL on this machine'],
];

function AddHostDialog(): ReactElement {
  const [name, setName] = useField('name', '');
  const [program, setProgram] = useField('program', '');
  const [kind, setKind] = useField('kind', 'ssh');
  const [adding, setAdding] = useState<string>();
  const unfinished = useRef<string>(undefined);
  const configured = useCommand('host.suggest', {}).data ?? [];
  const distributions = useCommand('host.suggest', { wsl: true }).data ?? [];
  const wsl = kind === 'wsl' && distributions.length > 0;
  const suggested = wsl ? distributions : configured;
  const prompt = useHost(adding)?.prompt;
  // Closing the dialog cancels the attempt.
  useEffect(() => () => void (unfinished.current && cockpit.notify('host.remove', { name: unfinished.current })), []);

  async function add(): Promise<void> {
    const wanted = name.trim();
    setAdding(wanted);
    unfinished.current = useReplica.getState().hosts[wanted] ? undefined : wanted;
    await cockpit
      .call('host.add', { name: wanted, program: program.trim() || undefined, wsl, interactive: true })
      .finally(() => {
        unfinished.current = undefined;
        setAdding(undefined);
      });
    const hasFolder = Object.values(useReplica.getState().workspaces).some(({ host }) => host === wanted);
    if (!hasFolder) void addFolderOn(wanted);
  }

  return (
    <FormDialog
      title="Add a host"
      submit={{ label: 'Connect', busyLabel: 'Connecting…', run: add, disabled: !name.trim() }}
    >
      <p className="muted">
        {wsl ? (
          'Wheelhouse starts its Linux version in the distribution. Install that there first.'
        ) : (
          <>
            Wheelhouse runs your own <code>ssh</code>, and starts Wheelhouse on the host. Agents there go on while this
            machine sleeps.
          </>
        )}
      </p>
      {distributions.length > 0 && <Select label="Where" choices={KINDS} value={kind} onChange={setKind} />}
      <div className="field">
        <TextField
          label={wsl ? 'Distribution' : 'Name in your SSH config'}
          placeholder={wsl ? distributions[0] : 'build, or me@build.example.com'}
          value={name}
          onChange={setName}
        />
        {suggested.length > 0 && (
          <div className="host-names" role="group" aria-label={wsl ? 'Distributions' : 'From your SSH config'}>
            {suggested
              .filter((each) => each !== name && each.toLowerCase().includes(name.trim().toLowerCase()))
              .slice(0, SUGGESTED)
              .map((each) => (
                <button key={each} type="button" className="chip" onClick={() => setName(each)}>
                  {each}
                </button>
              ))}
          </div>
        )}
      </div>
      <TextField
        label="Path of wheelhouse there"
        placeholder="Only if it is not on the PATH"
        value={program}
        onChange={setProgram}
      />
      {adding && prompt && <SshTerminal name={adding} />}
    </FormDialog>
  );
}

export const openAddHost = (): Promise<void> => openForm(<AddHostDialog />, { owner: '', name: 'new host' });
