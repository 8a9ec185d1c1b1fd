import type { ReactElement } from 'react';

interface Props<Value> {
  label: string;
  value: Value;
  choices: [value: Value, text: string][];
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({ label, value, choices, onChange }: Props<Value>): ReactElement {
  return (
    <label className="field">
      <span>{label}</span>
      <select className="input" value={value} onChange={({ target }) => onChange(target.value as Value)}>
        {choices.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
