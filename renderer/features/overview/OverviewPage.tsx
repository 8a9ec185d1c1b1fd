import { LayoutGrid, X } from 'lucide-react';
import { memo, useEffect, useRef, type KeyboardEvent, type ReactElement, type RefCallback } from 'react';
import { isListed, type Session } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import { oneLine, revealDisguises } from '../../../shared/lib/text';
import { sessionActions, showSession } from '../../app';
import { useAppearance, useReplica } from '../../data';
import { HostLabel, StateIcon, useTranscript } from '../../entities';
import { EmptyState, IconButton, RightClickMenu } from '../../ui';
import { StyledText } from '../../ui/terminal/StyledText';
import { toggleOverview } from './page';
import { usePreviews } from './use-previews';
import './overview.css';

const PREVIEW_ITEMS = 12;

function TranscriptPreview({ id }: { id: string }): ReactElement {
  const lines = (useTranscript(id).items ?? []).slice(-PREVIEW_ITEMS).flatMap((item) => {
    if (item.type === 'tool') return `· ${oneLine(item.call.title ?? '', 200)}`;
    return !('text' in item) || item.type === 'thought'
      ? []
      : `${item.type === 'prompt' ? '> ' : ''}${item.text.slice(-1_000)}`;
  });
  return <span className="wraps">{revealDisguises(lines.join('\n'))}</span>;
}

interface TileProps {
  session: Session;
  /** Undefined while it is out of sight. */
  screen: string | undefined;
  watchTile: RefCallback<HTMLElement>;
}

const Tile = memo(function Tile({ session, screen, watchTile }: TileProps): ReactElement {
  const { id, title } = session;
  const { theme, fontFamily } = useAppearance();
  const workspace = useReplica((state) => state.workspaces[session.workspaceId ?? '']?.name);
  const { kind, word } = stateOf(session);
  return (
    <RightClickMenu actions={() => sessionActions(session)}>
      <button
        ref={watchTile}
        className="tile"
        data-id={id}
        data-state-kind={kind}
        onClick={(event) => showSession(id, undefined, { beside: event.metaKey || event.ctrlKey || event.altKey })}
      >
        <span className="tile-head">
          <StateIcon session={session} />
          <strong className="truncate">{title}</strong>
          <HostLabel host={session.host} />
          <span className="muted truncate">{workspace}</span>
          <span className={`push-right state-${kind}`}>{word}</span>
        </span>
        <span
          className="tile-screen"
          aria-hidden
          style={{ background: theme.background, color: theme.foreground, fontFamily }}
        >
          <span>
            {screen !== undefined &&
              (session.shows === 'transcript' ? (
                <TranscriptPreview id={id} />
              ) : (
                <StyledText text={screen} theme={theme} />
              ))}
          </span>
        </span>
      </button>
    </RightClickMenu>
  );
});

function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
  const tiles = [...event.currentTarget.querySelectorAll<HTMLElement>('.tile')];
  const index = tiles.indexOf(event.target as HTMLElement);
  if (event.key === 'Escape' && !event.defaultPrevented) return toggleOverview();
  const perRow = tiles.filter((tile) => tile.offsetTop === tiles[0]?.offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -perRow, ArrowDown: perRow }[event.key];
  if (!step || index < 0) return;
  event.preventDefault();
  tiles[index + step]?.focus();
}

/** Every session that is not archived. They are ordered by creation, so that no tile moves under the pointer. */
export default function OverviewPage(): ReactElement {
  const all = useReplica((state) => state.sessions);
  const sessions = Object.values(all)
    .filter((session) => session.archivedAt === null && isListed(session))
    .sort((a, b) => a.createdAt - b.createdAt);
  const { screens, watchTile } = usePreviews();
  const grid = useRef<HTMLElement>(null);
  const hasOpened = useRef(false);
  // At first, and again when the tile that had the focus has gone.
  useEffect(() => {
    if (!hasOpened.current || document.activeElement === document.body)
      (grid.current?.querySelector<HTMLElement>('.tile') ?? grid.current)?.focus();
    hasOpened.current = true;
  }, [sessions.length]);
  return (
    <section ref={grid} className="session-grid" aria-label="Overview" tabIndex={-1} onKeyDown={onKeyDown}>
      <header className="bar">
        <h2>Overview</h2>
        <span className="muted">{sessions.length}</span>
        <span className="push-right" />
        <IconButton label="Close the overview" icon={X} run={toggleOverview} />
      </header>
      {sessions.length === 0 ? (
        <EmptyState icon={LayoutGrid} title="No sessions">
          <p>Start some, and watch them all at once here.</p>
        </EmptyState>
      ) : (
        <div className="tiles">
          {sessions.map((session) => (
            <Tile key={session.id} session={session} screen={screens[session.id]} watchTile={watchTile} />
          ))}
        </div>
      )}
    </section>
  );
}
