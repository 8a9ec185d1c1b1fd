import { ChevronDown, ChevronRight } from 'lucide-react';
import { useDeferredValue, useEffect, useState, type ReactElement, type ReactNode } from 'react';
import type { Session } from '../../shared/features/sessions/model';
import { SessionRow } from './SessionRow';

export const PAGE_SIZE = 100;
// About a screenful. The rest follow once the terminal is up.
const FIRST_ROWS = 20;
const REST_AFTER_MS = 300;

interface Props {
  name: string;
  /** After the name, such as a branch. */
  aside?: ReactNode;
  buttons?: ReactNode;
  sessions: Session[];
  whenEmpty: ReactNode;
  /** A filter opens every group, so that no match is hidden. */
  filtering: boolean;
  startsClosed?: boolean;
  selected?: boolean;
  /** For a group whose sessions are fetched as they are needed. */
  paged?: { total: number; onNeeded: (count: number) => void };
}

export function RailGroup({
  name,
  aside,
  buttons,
  sessions,
  whenEmpty,
  filtering,
  startsClosed,
  selected,
  paged,
}: Props): ReactElement {
  const [closed, setClosed] = useState(startsClosed ?? false);
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [isNew, setIsNew] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setIsNew(false), REST_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  const drawn = useDeferredValue(isNew ? FIRST_ROWS : limit);
  const open = filtering || !closed;
  const left = (paged && !filtering ? paged.total : sessions.length) - limit;
  function show(count: number): void {
    setClosed(count === 0);
    setLimit(count || PAGE_SIZE);
    paged?.onNeeded(count);
  }
  const waiting = sessions.filter((session) => session.activity === 'waiting').length;

  return (
    <section className="rail-group" aria-label={name}>
      <header className="rail-row group-row">
        <button
          className="rail-target"
          aria-expanded={open}
          aria-current={selected}
          onClick={() => show(closed ? PAGE_SIZE : 0)}
        >
          {open ? <ChevronDown /> : <ChevronRight />}
          <span className="group-name truncate">{name}</span>
          {aside}
          {!open && waiting > 0 && (
            <span className="count push-right" title="Sessions that need you">
              {waiting}
            </span>
          )}
        </button>
        <div className="rail-buttons">{buttons}</div>
      </header>
      {open && (
        <ul>
          {sessions.slice(0, drawn).map((session) => (
            <SessionRow key={session.id} session={session} />
          ))}
          {sessions.length === 0 && !paged?.total && <li className="rail-note">{whenEmpty}</li>}
          {left > 0 && (
            <li className="rail-note">
              <button onClick={() => show(limit + PAGE_SIZE)}>Show more{!filtering && ` (${left} left)`}</button>
            </li>
          )}
        </ul>
      )}
    </section>
  );
}
