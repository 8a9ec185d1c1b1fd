import { Command } from 'cmdk';
import { useState, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { stateOf } from '../../shared/features/sessions/state';
import { useCockpit } from '../cockpit/store';
import { withHost } from '../hosts/state';
import { Hit } from '../search/Hit';
import { jumpTo } from '../search/jump';
import { useSearch } from '../search/use-search';
import { openNewSession } from '../sessions/NewSessionDialog';
import { sessionActions } from '../sessions/actions';
import { agentIcon } from '../sessions/agent-icon';
import { byLastActivity } from '../sessions/order';
import { closeAction, moveActions } from '../stage/panel-actions';
import { focusedSessionId, showSession } from '../stage/store';
import { closeDialog, Modal } from '../ui/Dialog';
import { Keys } from '../ui/Keys';
import { attempt } from '../ui/Toasts';
import type { Action } from '../ui/action';
import { workspaceActions } from '../workspaces/actions';
import './palette.css';

const PER_GROUP = 30;

type Item = Action & { note?: string };

/** `searching` adds the items that would swamp the list before anything is typed. */
function itemsByGroup(appActions: Action[], searching: boolean): Record<string, Item[]> {
  const { sessions, workspaces } = useCockpit.getState();
  const focused = sessions[focusedSessionId() ?? ''];
  const listed = byLastActivity(Object.values(sessions)).filter(({ archivedAt }) => archivedAt === null);
  const open = (beside: boolean): Item[] =>
    listed.map((session) => ({
      label: withHost(beside ? `Open beside: ${session.title}` : session.title, session),
      icon: agentIcon(session.agent),
      note: [workspaces[session.workspaceId ?? '']?.name, stateOf(session).word].filter(Boolean).join(' · '),
      run: () => showSession(session.id, { beside }),
    }));
  return {
    Commands: appActions,
    'This session': focused
      ? [
          ...sessionActions(focused),
          { label: 'New session beside…', icon: agentIcon(focused.agent), run: () => openNewSession({ beside: true }) },
          ...moveActions(focused.id),
          closeAction(focused.id),
        ]
      : [],
    Sessions: [...open(false), ...(searching && focused ? open(true) : [])],
    Workspaces: Object.values(workspaces).flatMap((workspace) =>
      workspaceActions(workspace).map((action) => ({ ...action, note: workspace.name })),
    ),
  };
}

export function Palette({ appActions }: { appActions: Action[] }): ReactElement {
  const [query, setQuery] = useState('');
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ label, note = '', keywords = '' }: Item): boolean =>
    words.every((word) => `${label} ${note} ${keywords}`.toLowerCase().includes(word));
  const groups = Object.entries(itemsByGroup(appActions, words.length > 0))
    .map(([heading, items]) => ({ heading, items: items.filter(matches).slice(0, PER_GROUP) }))
    .filter(({ items }) => items.length > 0);

  const found = useSearch(query);
  const searching = found.query !== query;
  // Sessions that are not archived are listed by their titles above.
  const hits = found.hits.filter(({ kind, archived }) => kind !== 'title' || archived);
  const values = [
    ...groups.flatMap(({ heading, items }) => items.map((_item, index) => `${heading} ${index}`)),
    ...hits.map((_hit, index) => `hit ${index}`),
  ];
  // Hits come later than the key that asked for them, and the first must then be ready for Enter.
  const [chosen, setChosen] = useState('');
  const selected = values.includes(chosen) ? chosen : values[0];

  function choose(run: () => unknown): void {
    // Gone first, or it would hold on to the focus.
    flushSync(closeDialog);
    attempt(run);
  }

  return (
    <Modal label="Commands">
      <Command
        className="palette"
        label="Commands"
        shouldFilter={false}
        loop
        value={selected}
        onValueChange={setChosen}
      >
        <Command.Input placeholder="Type a command, or search all sessions" value={query} onValueChange={setQuery} />
        <Command.List>
          <Command.Empty>{searching ? 'Searching…' : 'Nothing matches. Try fewer words.'}</Command.Empty>
          {groups.map(({ heading, items }) => (
            <Command.Group key={heading} heading={heading}>
              {items.map((item, index) => (
                <Command.Item
                  key={index}
                  value={`${heading} ${index}`}
                  className="menu-item"
                  onSelect={() => choose(item.run)}
                >
                  <item.icon />
                  <span className="truncate">{item.label}</span>
                  {item.note && <span className="muted truncate">{item.note}</span>}
                  <Keys id={item.id} className="push-right" />
                </Command.Item>
              ))}
            </Command.Group>
          ))}
          {hits.length > 0 && (
            <Command.Group heading="Found in sessions">
              {hits.map((hit, index) => (
                <Command.Item
                  key={index}
                  value={`hit ${index}`}
                  className="menu-item hit"
                  // Until the answer comes, these are the hits for what was typed before.
                  onSelect={() => searching || choose(() => jumpTo(hit, found.query))}
                >
                  <Hit hit={hit} query={found.query} />
                </Command.Item>
              ))}
            </Command.Group>
          )}
          {found.error && (
            <p className="error" role="alert">
              {found.error}
            </p>
          )}
        </Command.List>
      </Command>
    </Modal>
  );
}
