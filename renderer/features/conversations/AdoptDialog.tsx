import { useState, type ReactElement } from 'react';
import type { FoundAgent } from '../../../shared/features/sessions/model';
import { showSession } from '../../app';
import { cockpit, useCommand } from '../../data';
import { agentIcon, agentLabel, displayPath, withHost } from '../../entities';
import { closeDialog, InfoDialog, ListRow, openDialog, submits, WhenLoaded } from '../../ui';
import { BackgroundRow } from './background';
import { IDENTITY_WORDS } from './Identity';

/** An agent that is already adopted is only shown. */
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
      title={`${agentLabel(agent)} in ${displayPath(cwd, host)}`}
      detail={`tmux ${place} · ${IDENTITY_WORDS[identity.outcome]}`}
      actions={{ [sessionId ? 'Show' : 'Adopt']: () => adopt(socket, paneId, host) }}
    />
  );
}

function AdoptDialog({ host }: { host?: string }): ReactElement {
  const [socket, setSocket] = useState<string>();
  const [typed, setTyped] = useState('');
  const found = useCommand('session.discover', { socket }, { host });
  return (
    <InfoDialog title={withHost('Adopt from your tmux', { host })}>
      <p className="muted">
        An adopted agent joins the rail without restarting. Your tmux is not changed, and releasing it leaves it
        running. Claude Code’s background sessions are listed too, and keep running when you open them.
      </p>
      <WhenLoaded query={found} loadingText="Looking…">
        {(agents) =>
          agents.length === 0 ? (
            <p>{found.isFetching ? 'Looking…' : 'No agent was found. Start one in tmux, then look again.'}</p>
          ) : (
            <ul className="options">
              {agents.map((each) =>
                each.background ? (
                  <BackgroundRow key={each.pid} found={each} background={each.background} host={host} />
                ) : (
                  <FoundRow key={each.socket + each.paneId} found={each} host={host} />
                ),
              )}
            </ul>
          )
        }
      </WhenLoaded>
      <form
        className="inline-form"
        onSubmit={submits(() =>
          typed.trim() === (socket ?? '') ? found.refetch() : setSocket(typed.trim() || undefined),
        )}
      >
        <input
          className="input"
          aria-label="Socket"
          placeholder="Another tmux socket (optional)"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button className="button">Look again</button>
      </form>
    </InfoDialog>
  );
}

export const openAdoption = (host?: string): Promise<void> => openDialog(<AdoptDialog host={host} />);
