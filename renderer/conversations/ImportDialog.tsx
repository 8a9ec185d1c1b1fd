import { useCallback, useState, type ReactElement } from 'react';
import type { Workspace } from '../../shared/features/workspaces/model';
import { plural, revealDisguises } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { useAgents } from '../cockpit/store';
import { FormDialog, openDialog } from '../ui/Dialog';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';

function ImportDialog({ workspace: { path: cwd, name, host } }: { workspace: Workspace }): ReactElement {
  const agents = useAgents(host);
  const past = useLoaded(useCallback(() => cockpit.at(host).call('session.past', { cwd }), [cwd, host]));
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const conversation = (past && 'value' in past ? past.value : [])
    .map(({ nativeId }) => nativeId)
    .filter((id) => !leftOut.includes(id));
  const run = (): Promise<unknown> => cockpit.at(host).call('session.import', { cwd, conversation });

  return (
    <FormDialog
      title={`Past conversations in ${name}`}
      submit={{
        label: `Import ${plural(conversation.length, 'conversation')}`,
        run,
        disabled: conversation.length === 0,
      }}
    >
      <WhenLoaded loaded={past} meanwhile="Looking…">
        {(all) =>
          all.length === 0 ? (
            <p className="muted">The agents have no conversation in this folder that is not a session already.</p>
          ) : (
            <div className="options">
              {all.map(({ nativeId, title, agent, at }) => (
                <label key={nativeId} className="option">
                  <input
                    type="checkbox"
                    checked={!leftOut.includes(nativeId)}
                    onChange={({ target }) =>
                      setLeftOut(target.checked ? leftOut.filter((id) => id !== nativeId) : [...leftOut, nativeId])
                    }
                  />
                  <span>
                    <strong className="truncate">{revealDisguises(title)}</strong>
                    <small>
                      {agents.find((each) => each.name === agent)?.label ?? agent} · {new Date(at).toLocaleString()}
                    </small>
                  </span>
                </label>
              ))}
            </div>
          )
        }
      </WhenLoaded>
    </FormDialog>
  );
}

export const openImport = (workspace: Workspace): Promise<void> => openDialog(<ImportDialog workspace={workspace} />);
