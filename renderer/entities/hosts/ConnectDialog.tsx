import { useEffect, type ReactElement } from 'react';
import { cockpit } from '../../data';
import { closeDialog, FailureMessage, InfoDialog, openDialog } from '../../ui';
import { SshTerminal } from './SshTerminal';
import { useHost } from './state';

function ConnectDialog({ name }: { name: string }): ReactElement {
  const host = useHost(name);
  const isConnected = host?.state === 'connected';
  useEffect(() => void (isConnected && closeDialog()), [isConnected]);
  const isTrying = host?.state === 'connecting' || host?.state === 'prompting';
  // A failure shows as the host's problem.
  const connect = (): void => cockpit.notify('host.connect', { name, interactive: true });
  return (
    <InfoDialog title={`Connect to ${name}`}>
      {host?.prompt ? <SshTerminal name={name} /> : <FailureMessage text={host?.problem?.message ?? ''} />}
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
