import { Command } from 'cmdk';
import { useState, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { ACTION_IDS } from '../../../shared/features/preferences/actions';
import { stateOf } from '../../../shared/features/sessions/state';
import {
  closeAction,
  focusedSession,
  globalAction,
  menu,
  moveActions,
  registry,
  sessionActions,
  showSession,
  useStage,
} from '../../app';
import { useReplica } from '../../data';
import { agentIcon, agentLabel, byLastActivity, withHost } from '../../entities';
import { attempt, closeDialog, ErrorText, Modal, type Action } from '../../ui';
import { Hit } from './Hit';
import { jumpTo } from './jump';
import { useSearch } from './use-search';
import './palette.css';

const PER_GROUP = 50;

type Item = Action & { note?: string };

/** `searching` adds the items that would swamp the list before anything is typed. */
function itemsByGroup(searching: boolean): Record<string, Item[]> {
  const { sessions, workspaces } = useReplica.getState();
  const focused = focusedSession();
  const panel = useStage.getState().layout.focused ?? '';
  const listed = byLastActivity(Object.values(sessions)).filter(({ archivedAt }) => archivedAt === null);
  const open = (beside: boolean): Item[] =>
    listed.map((session) => ({
      label: withHost(beside ? `Open beside: ${session.title}` : session.title, session),
      icon: agentIcon(session.agent),
      keywords: agentLabel(session.agent, session.host),
      note: [workspaces[session.workspaceId ?? '']?.name, stateOf(session).word].filter(Boolean).join(' · '),
      run: () => showSession(session.id, undefined, { beside }),
    }));
  return {
    Commands: [
      ...ACTION_IDS.filter((id) => registry().actions.get(id)?.isListed?.() ?? true).map(globalAction),
      ...menu('palette', null),
    ],
    'This session': focused
      ? [...sessionActions(focused), ...menu('palette.session', focused), ...moveActions(panel), closeAction(panel)]
      : [],
    Sessions: [...open(false), ...(searching && focused ? open(true) : [])],
    Workspaces: Object.values(workspaces).flatMap((workspace) =>
      menu('workspace', workspace).map((action) => ({ ...action, note: workspace.name })),
    ),
  };
}

export function Palette(): ReactElement {
  const [query, setQuery] = useState('');
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ label, note = '', keywords = '' }: Item): boolean =>
    words.every((word) => `${label} ${note} ${keywords}`.toLowerCase().includes(word));
  const groups = Object.entries(itemsByGroup(words.length > 0))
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
  // Hits arrive late, and the first must then be selected, ready for Enter.
  const [chosen, setChosen] = useState('');
  const selected = values.includes(chosen) ? chosen : values[0];

  function choose(run: () => unknown): void {
    // The palette closes first, or it would keep the focus.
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
                  {item.shortcut && <kbd className="push-right">{item.shortcut}</kbd>}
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
          <ErrorText>{found.error}</ErrorText>
        </Command.List>
      </Command>
    </Modal>
  );
}
