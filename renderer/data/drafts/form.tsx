import { createContext, use, useState, type ReactElement } from 'react';
import * as z from 'zod';
import type { DraftPlace } from '../../../shared/features/drafts/model';
import { FormNotice, openDialog, showToast } from '../../ui';
import { getDraft, setDraft, useDraft } from './store';

const Fields = z.record(z.string(), z.union([z.string(), z.boolean(), z.array(z.string())]));
type Fields = z.infer<typeof Fields>;

/** Where the open dialog's fields are kept. */
const DialogDraft = createContext<DraftPlace | null>(null);

/** An old draft covers the saved values, which may have changed since, so the form says that it shows one. */
function Form({ place, children }: { place: DraftPlace; children: ReactElement }): ReactElement {
  const [isRestored, setIsRestored] = useState(() => getDraft(place, Fields) !== undefined);
  function discard(): void {
    setDraft(place, null);
    setIsRestored(false);
  }
  const notice = isRestored && (
    <p className="notice">
      <span>This shows your unsaved edits from earlier.</span>
      <button type="button" className="button" onClick={discard}>
        Discard them
      </button>
    </p>
  );
  return (
    <DialogDraft value={place}>
      <FormNotice value={notice}>{children}</FormNotice>
    </DialogDraft>
  );
}

/** Opens a dialog whose fields are kept as a draft until it is submitted or cancelled. */
export function openForm(element: ReactElement, place: DraftPlace): Promise<void> {
  return openDialog(<Form place={place}>{element}</Form>, (end) => {
    const fields = getDraft(place, Fields);
    setDraft(place, null);
    if (end === 'cancelled' && fields) showToast('note', 'Your edits were discarded.', () => setDraft(place, fields));
  });
}

/** The state of a dialog's fields. Only those that were changed are kept, so the others follow `initial`. */
export function useFields<Values extends Fields>(initial: Values): [Values, (changes: Partial<Values>) => void] {
  const place = use(DialogDraft);
  if (!place) throw new Error('A dialog with fields must be opened with openForm.');
  const kept = Object.entries(useDraft(place, Fields) ?? {}).filter(
    ([name, value]) => typeof value === typeof initial[name],
  );
  return [
    { ...initial, ...Object.fromEntries(kept) },
    (changes) => setDraft(place, { ...getDraft(place, Fields), ...changes }),
  ];
}

/** As `useState`, for one field of a dialog. */
export function useField<Value extends Fields[string] = string>(
  name: string,
  initial: NoInfer<Value>,
): [Value, (value: Value) => void] {
  const [values, change] = useFields({ [name]: initial });
  return [values[name] ?? initial, (value) => change({ [name]: value })];
}
