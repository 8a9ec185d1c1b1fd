import { type ReactElement, useState } from 'react';
import { FormDialog, openDialog } from './Dialog';
import { TextField } from './TextField';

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
  const [text, setText] = useState(initial ?? '');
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

export const askForText = (props: Props): Promise<void> => openDialog(<TextDialog {...props} />);
