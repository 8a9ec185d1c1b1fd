import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { VirtualList } from '../../ui';
import { SessionRow } from './SessionRow';

export interface RailGroupProps {
  name: string;
  /** After the name, such as a branch. */
  aside?: ReactNode;
  buttons?: ReactNode;
  sessions: Session[];
  /** The sessions whose number keys show, in order. */
  numbered: Session[];
  whenEmpty?: ReactNode;
  /** A filter opens every group, so that no match is hidden. */
  filtering: boolean;
  isCollapsed: boolean;
  onToggle: () => void;
  /** Shows the group's page. With it, a click on the name does that, and only the arrow folds the group. */
  onShow?: () => void;
  selected?: boolean;
  onEndReached?: () => void;
}

export function RailGroup(props: RailGroupProps): ReactElement {
  const { name, aside, buttons, sessions, whenEmpty, filtering, isCollapsed, onToggle, onShow, selected } = props;
  const open = filtering || !isCollapsed;
  const waiting = sessions.filter((session) => session.activity === 'waiting').length;
  const arrow = open ? <ChevronDown /> : <ChevronRight />;

  return (
    <section className="rail-group" aria-label={name}>
      <header className="rail-row group-row">
        {onShow && (
          <button className="group-fold" aria-label={`Sessions of ${name}`} aria-expanded={open} onClick={onToggle}>
            {arrow}
          </button>
        )}
        <button
          className="rail-target"
          aria-expanded={onShow ? undefined : open}
          aria-current={selected}
          onClick={onShow ?? onToggle}
        >
          {!onShow && arrow}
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
        <VirtualList items={sessions} keyOf={({ id }) => id} rowHeight={49} onEndReached={props.onEndReached}>
          {(session) => <SessionRow session={session} number={props.numbered.indexOf(session) + 1} />}
        </VirtualList>
      )}
      {open && sessions.length === 0 && whenEmpty && <p className="rail-note">{whenEmpty}</p>}
    </section>
  );
}
