import type { ReactElement } from 'react';
import { Switch } from './Switch';

interface Props<Value> {
  label: string;
  choices: [value: Value, text: string][];
  chosen: Value[];
  onChange: (chosen: Value[]) => void;
}

/** Any number of several. */
export function Choices<Value extends string>({ label, choices, chosen, onChange }: Props<Value>): ReactElement {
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
