import { useEffect, useRef, useState, type ReactElement } from 'react';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { useField } from '../drafts/use-fields';
import { Advice } from '../ui/Advice';
import { closeDialog, FormDialog, InfoDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/TextField';
import { useLoaded } from '../ui/use-loaded';
import { addFolderOn } from '../workspaces/add-folders';
import { SshTerminal } from './SshTerminal';
import { useHost } from './state';
import './hosts.css';

const SUGGESTED = 12;

const loadNames = (): Promise<string[]> => cockpit.call('host.suggest', {});

function AddHostDialog(): ReactElement {
  const [name, setName] = useField('name', '');
  const [program, setProgram] = useField('program', '');
  const [adding, setAdding] = useState<string>();
  const unfinished = useRef<string>(undefined);
  const suggested = useLoaded(loadNames);
  const prompt = useHost(adding)?.prompt;
  // Closing the dialog gives the attempt up.
  useEffect(() => () => void (unfinished.current && cockpit.notify('host.remove', { name: unfinished.current })), []);

  async function add(): Promise<void> {
    const wanted = name.trim();
    setAdding(wanted);
    unfinished.current = useCockpit.getState().hosts[wanted] ? undefined : wanted;
    await cockpit
      .call('host.add', { name: wanted, program: program.trim() || undefined, interactive: true })
      .finally(() => {
        unfinished.current = undefined;
        setAdding(undefined);
      });
    const hasFolder = Object.values(useCockpit.getState().workspaces).some(({ host }) => host === wanted);
    if (!hasFolder) void addFolderOn(wanted);
  }

  return (
    <FormDialog
      title="Add a host"
      submit={{ label: 'Connect', busyLabel: 'Connecting…', run: add, disabled: !name.trim() }}
    >
      <p className="muted">
        Wheelhouse runs your own <code>ssh</code>, and starts Wheelhouse on the host. Agents there go on while this
        machine sleeps.
      </p>
      <div className="field">
        <TextField
          label="Name in your SSH config"
          placeholder="build, or me@build.example.com"
          value={name}
          onChange={setName}
        />
        {suggested && 'value' in suggested && suggested.value.length > 0 && (
          <div className="host-names" role="group" aria-label="From your SSH config">
            {suggested.value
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

export const openAddHost = (): Promise<void> => openDialog(<AddHostDialog />, { owner: '', name: 'new host' });

function ConnectDialog({ name }: { name: string }): ReactElement {
  const host = useHost(name);
  const isConnected = host?.state === 'connected';
  useEffect(() => void (isConnected && closeDialog()), [isConnected]);
  const isTrying = host?.state === 'connecting' || host?.state === 'prompting';
  // A failure shows as the host's problem.
  const connect = (): void => cockpit.notify('host.connect', { name, interactive: true });
  return (
    <InfoDialog title={`Connect to ${name}`}>
      {host?.prompt ? <SshTerminal name={name} /> : <Advice text={host?.problem?.message ?? ''} />}
      <div className="inline-form" hidden={Boolean(host?.prompt)}>
        <p className="muted host-advice">
          {host?.state === 'blocked' ? 'Wheelhouse does not try again by itself.' : 'Wheelhouse keeps trying.'} Agents
          there go on meanwhile.
        </p>
        <button className="button primary" aria-disabled={isTrying} onClick={connect}>
          {isTrying ? 'Connecting…' : 'Try now'}
        </button>
      </div>
    </InfoDialog>
  );
}

export const openConnect = (name: string): Promise<void> => openDialog(<ConnectDialog name={name} />);

export function confirmRemoveHost(name: string): Promise<void> {
  const run = (): Promise<unknown> => cockpit.call('host.remove', { name });
  return openDialog(
    <FormDialog title={`Remove “${name}”?`} submit={{ label: 'Remove host', run }}>
      <p className="muted">Its agents, rules and schedules go on there, and show here again if you add it again.</p>
    </FormDialog>,
  );
}
