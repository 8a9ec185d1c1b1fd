import type { ReactElement, ReactNode } from 'react';
import { oneLine, revealDisguises } from '../../shared/lib/text';
import { FormDialog, openDialog, type Choice } from './Dialog';

const LISTED = 5;

/** Asks before `submit` runs. `details` go below the note. */
export const confirmChoice = (title: string, note: ReactNode, submit: Choice, details?: ReactNode): Promise<void> =>
  openDialog(
    <FormDialog title={title} submit={submit}>
      <p className="muted">{note}</p>
      {details}
    </FormDialog>,
  );

/** Asks before something that cannot be undone. */
export const confirmDanger = (title: string, note: ReactNode, label: string, run: Choice['run']): Promise<void> =>
  confirmChoice(title, note, { label, danger: true, run });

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
