import { useCallback, useState, type ReactElement } from 'react';
import type { FoundAgent } from '../../shared/features/sessions/model';
import { cockpit } from '../cockpit/connection';
import { useAgent } from '../cockpit/store';
import { withHost } from '../hosts/state';
import { agentIcon } from '../sessions/agent-icon';
import { showSession } from '../stage/store';
import { closeDialog, InfoDialog, openDialog } from '../ui/Dialog';
import { ListRow } from '../ui/ListRow';
import { displayPath } from '../ui/paths';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { IDENTITY_WORDS } from './Identity';

/** One that is adopted already is just shown. */
export async function adopt(socket: string, pane: string, host?: string): Promise<void> {
  const { id } = await cockpit.at(host).call('session.adopt', { socket, pane });
  closeDialog();
  showSession(id);
}

function FoundRow({
  found: { agent, cwd, place, identity, socket, paneId, sessionId },
  host,
}: {
  found: FoundAgent;
  host?: string;
}): ReactElement {
  return (
    <ListRow
      icon={agentIcon(agent)}
      title={`${useAgent(agent)?.label ?? agent} in ${displayPath(cwd, host)}`}
      detail={`tmux ${place} · ${IDENTITY_WORDS[identity.outcome]}`}
      actions={{ [sessionId ? 'Show' : 'Adopt']: () => adopt(socket, paneId, host) }}
    />
  );
}

function AdoptDialog({ host }: { host?: string }): ReactElement {
  const [search, setSearch] = useState<{ socket?: string }>({});
  const found = useLoaded(useCallback(() => cockpit.at(host).call('session.discover', search), [host, search]));
  return (
    <InfoDialog title={withHost('Adopt from your tmux', { host })}>
      <p className="muted">
        An adopted agent joins the rail without restarting. Your tmux is not changed, and releasing it leaves it
        running.
      </p>
      <WhenLoaded loaded={found} meanwhile="Looking…">
        {(agents) =>
          agents.length === 0 ? (
            <p>No agent was found. Start one in tmux, then look again.</p>
          ) : (
            <ul className="options">
              {agents.map((each) => (
                <FoundRow key={each.socket + each.paneId} found={each} host={host} />
              ))}
            </ul>
          )
        }
      </WhenLoaded>
      <form
        className="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          setSearch({ socket: event.currentTarget.querySelector('input')?.value.trim() || undefined });
        }}
      >
        <input className="input" aria-label="Socket" placeholder="Another tmux socket (optional)" spellCheck={false} />
        <button className="button">Look again</button>
      </form>
    </InfoDialog>
  );
}

export const openAdoption = (host?: string): Promise<void> => openDialog(<AdoptDialog host={host} />);
