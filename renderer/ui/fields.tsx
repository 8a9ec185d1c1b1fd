import type { LucideIcon } from 'lucide-react';
import type { ChangeEvent, ComponentProps, FormEvent, KeyboardEvent, ReactElement, ReactNode } from 'react';
interface TextFieldProps extends Pick<
  ComponentProps<'input'>,
  'placeholder' | 'autoFocus' | 'spellCheck' | 'readOnly' | 'maxLength' | 'list'
> {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** Makes it take several lines. */
  rows?: number;
}

/** The non-empty lines of a field that takes one item a line, without the bullets that people type. */
export const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.replace(/^\s*[-*•]\s+/, '').trim())
    .filter(Boolean);

/** For a form's `onSubmit`, which would otherwise load a page. */
export const submits =
  (run: () => unknown) =>
  (event: FormEvent): void => {
    event.preventDefault();
    run();
  };

export function submitOnCommandEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) event.currentTarget.form?.requestSubmit();
}

export function TextField({ label, onChange, rows, ...rest }: TextFieldProps): ReactElement {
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

type Choices<Value> = [value: Value, text: string][];

interface SelectProps<Value> {
  label: string;
  value: Value;
  choices: Choices<Value>;
  onChange: (value: Value) => void;
}

/** A select whose label is for screen readers only. */
export function BareSelect<Value extends string>(props: SelectProps<Value> & { className?: string }): ReactElement {
  const { label, value, choices, onChange, className = '' } = props;
  return (
    <select
      className={`input ${className}`}
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value as Value)}
    >
      {choices.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactElement {
  return (
    <label className="field">
      <span>{props.label}</span>
      <BareSelect {...props} />
    </label>
  );
}

export function Switch(props: { label: string; on: boolean; onChange: (on: boolean) => void }): ReactElement {
  return (
    <label className="switch">
      <input type="checkbox" checked={props.on} onChange={({ target }) => props.onChange(target.checked)} />
      {props.label}
    </label>
  );
}

interface MultiSelectProps<Value> {
  label: string;
  choices: Choices<Value>;
  chosen: Value[];
  onChange: (chosen: Value[]) => void;
}

export function MultiSelect<Value extends string>(props: MultiSelectProps<Value>): ReactElement {
  const { label, choices, chosen, onChange } = props;
  const set = (value: Value, on: boolean): void =>
    onChange([...chosen.filter((each) => each !== value), ...(on ? [value] : [])]);
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="choices">
        {choices.map(([value, text]) => (
          <Switch key={value} label={text} on={chosen.includes(value)} onChange={(on) => set(value, on)} />
        ))}
      </div>
    </fieldset>
  );
}

interface OptionProps extends ComponentProps<'input'> {
  label: ReactNode;
  hint: ReactNode;
  icon?: LucideIcon;
}

/** A radio button or checkbox in an `options` list. */
export function Option({ label, hint, icon: Icon, ...input }: OptionProps): ReactElement {
  return (
    <label className="option">
      <input type="radio" {...input} />
      <span>
        <strong>{label}</strong>
        <small>{hint}</small>
      </span>
      {Icon && <Icon />}
    </label>
  );
}
