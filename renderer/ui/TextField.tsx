import type { ChangeEvent, KeyboardEvent, ReactElement } from 'react';

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  /** Makes it take several lines. */
  rows?: number;
  autoFocus?: boolean;
}

/** The non-empty lines of a field that takes one item a line, without the bullets that people type. */
export const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.replace(/^\s*[-*•]\s+/, '').trim())
    .filter(Boolean);

export function submitOnCommandEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) event.currentTarget.form?.requestSubmit();
}

export function TextField({ label, onChange, rows, ...rest }: Props): ReactElement {
  const shared = {
    ...rest,
    className: 'input',
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onChange(target.value),
  };
  return (
    <label className="field">
      <span>{label}</span>
      {rows ? <textarea {...shared} rows={rows} onKeyDown={submitOnCommandEnter} /> : <input {...shared} />}
    </label>
  );
}
