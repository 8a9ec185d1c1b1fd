import type { ReactElement } from 'react';
import { FormDialog, TextField } from '../../ui';
import { openForm, useField } from './form';

interface Props {
  title: string;
  label: string;
  /** Says what will happen. */
  note?: string;
  placeholder?: string;
  initial?: string | null;
  rows?: number;
  optional?: boolean;
  submit: string;
  run: (text: string) => Promise<unknown>;
}

function TextDialog({ title, note, initial, optional, submit, run, ...field }: Props): ReactElement {
  const [text, setText] = useField('text', initial ?? '');
  return (
    <FormDialog
      title={title}
      submit={{ label: submit, run: () => run(text.trim()), disabled: !optional && !text.trim() }}
    >
      {note && <p className="muted">{note}</p>}
      <TextField {...field} value={text} onChange={setText} autoFocus />
    </FormDialog>
  );
}

/** `owner` is the id of the record that the text is for, and that its draft is deleted with. */
export const askForText = ({ owner, ...props }: Props & { owner: string }): Promise<void> =>
  openForm(<TextDialog {...props} />, { owner, name: props.title });
