import { FolderPlus, Server, ServerOff } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Host } from '../../../shared/features/hosts/model';
import { menu } from '../../app';
import { addFolderOn, openConnect } from '../../entities';
import { attempt, IconButton, MenuButton } from '../../ui';

const HOST_WORDS: Record<Host['state'], string> = {
  connected: 'Connected',
  connecting: 'Connecting…',
  prompting: 'ssh asks',
  offline: 'Offline',
  blocked: 'Cannot connect',
};

/** A host in the rail, above its workspaces. */
export function HostGroup({ host, children }: { host: Host; children: ReactNode[] }): ReactElement {
  const { name, state, problem, connections } = host;
  const stale = state !== 'connected';
  // Each retry would otherwise flicker between two words.
  const word = HOST_WORDS[state === 'connecting' && problem && connections > 0 ? 'offline' : state];
  const addFolder = (): Promise<void> => addFolderOn(name);
  return (
    <section className="host-group" aria-label={`Host ${name}`} data-stale={stale}>
      <header className="rail-row group-row host-row">
        <button
          className="rail-target"
          title={problem?.message ?? `Connected, Wheelhouse ${host.version}`}
          onClick={() => attempt(stale ? () => openConnect(name) : addFolder)}
        >
          {stale ? <ServerOff /> : <Server />}
          <span className="group-name truncate">{name}</span>
          {stale && (
            <span className="host-state" data-needs-you={state === 'prompting' || state === 'blocked'}>
              {word}
            </span>
          )}
        </button>
        <div className="rail-buttons">
          <MenuButton label={`Actions for ${name}`} actions={() => menu('host', host)} />
          {!stale && <IconButton label={`Add a folder on ${name}…`} icon={FolderPlus} run={addFolder} />}
        </div>
      </header>
      {children}
      {children.length === 0 && !stale && (
        <p className="rail-note">
          <button onClick={() => attempt(addFolder)}>Add a folder there…</button>
        </p>
      )}
    </section>
  );
}
