import type { ReactElement, ReactNode } from 'react';
import { oneLine, revealDisguises } from '../../shared/lib/text';
import { FormDialog, openDialog } from './Dialog';

const LISTED = 5;

/** Asks before something that cannot be undone. */
export const confirmFirst = (
  title: string,
  note: ReactNode,
  label: string,
  run: () => Promise<unknown>,
): Promise<void> =>
  openDialog(
    <FormDialog title={title} submit={{ label, danger: true, run }}>
      <p className="muted">{note}</p>
    </FormDialog>,
  );

/** What else a dialog's action would affect. Nothing shows when there is none. */
export function Affected({ heading, items }: { heading: string; items: string[] }): ReactElement | null {
  if (items.length === 0) return null;
  return (
    <section className="affected">
      <p>{heading}</p>
      <ul>
        {items.slice(0, LISTED).map((item, index) => (
          <li key={index} className="truncate">
            {revealDisguises(oneLine(item, 200))}
          </li>
        ))}
        {items.length > LISTED && <li className="muted">and {items.length - LISTED} more</li>}
      </ul>
    </section>
  );
}
