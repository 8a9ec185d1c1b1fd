import { useState, type ReactElement } from 'react';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { plural, revealDisguises } from '../../../shared/lib/text';
import { cockpit, useCommand, useReplica } from '../../data';
import { agentLabel } from '../../entities';
import { FormDialog, openDialog, Option, VirtualList, WhenLoaded } from '../../ui';

function ImportDialog({ workspace: { path: cwd, name, host } }: { workspace: Workspace }): ReactElement {
  const past = useCommand('session.past', { cwd }, { host });
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const conversation = (past.data ?? []).map(({ nativeId }) => nativeId).filter((id) => !leftOut.includes(id));
  const [importing, setImporting] = useState<Set<string | null> | null>(null);
  // Each arrives as a session, on a host too.
  const done = useReplica(({ sessions }) =>
    importing ? Object.values(sessions).filter(({ identity }) => importing.has(identity.nativeId)).length : 0,
  );
  function run(): Promise<unknown> {
    setImporting(new Set(conversation));
    return cockpit
      .at(host)
      .call('session.import', { cwd, conversation })
      .finally(() => setImporting(null));
  }

  return (
    <FormDialog
      title={`Past conversations in ${name}`}
      footnote={importing ? `Imported ${done} of ${importing.size}…` : undefined}
      submit={{
        label: `Import ${plural(conversation.length, 'conversation')}`,
        run,
        disabled: conversation.length === 0,
      }}
    >
      <WhenLoaded query={past} loadingText="Looking…">
        {(all) =>
          all.length === 0 ? (
            <p className="muted">The agents have no conversation in this folder that is not a session already.</p>
          ) : (
            <VirtualList className="options" items={all} keyOf={({ nativeId }) => nativeId} rowHeight={53}>
              {({ nativeId, title, agent, at }) => (
                <Option
                  type="checkbox"
                  label={<div className="truncate">{revealDisguises(title)}</div>}
                  hint={`${agentLabel(agent, host)} · ${new Date(at).toLocaleString()}`}
                  checked={!leftOut.includes(nativeId)}
                  onChange={({ target }) =>
                    setLeftOut(target.checked ? leftOut.filter((id) => id !== nativeId) : [...leftOut, nativeId])
                  }
                />
              )}
            </VirtualList>
          )
        }
      </WhenLoaded>
    </FormDialog>
  );
}

export const openImport = (workspace: Workspace): Promise<void> => openDialog(<ImportDialog workspace={workspace} />);
