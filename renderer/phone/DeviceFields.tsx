import type { ReactElement } from 'react';
import type { OwnDevice } from '../../shared/features/devices/model';
import { TextField } from '../ui/TextField';

type Terms = Omit<OwnDevice, 'id'>;

const REACHES = [
  { approvalsOnly: false, label: 'Everything', detail: 'The queue, messages and terminals, and so any command.' },
  { approvalsOnly: true, label: 'Approvals only', detail: 'It reads and answers requests, and sees nothing else.' },
];

export function DeviceFields({ terms, onChange }: { terms: Terms; onChange: (terms: Terms) => void }): ReactElement {
  return (
    <>
      <TextField
        label="Name"
        placeholder="My phone"
        value={terms.name}
        onChange={(name) => onChange({ ...terms, name })}
      />
      <fieldset className="field">
        <legend>It may use</legend>
        <div className="options">
          {REACHES.map(({ approvalsOnly, label, detail }) => (
            <label key={label} className="option">
              <input
                type="radio"
                name="reach"
                checked={approvalsOnly === terms.approvalsOnly}
                onChange={() => onChange({ ...terms, approvalsOnly })}
              />
              <span>
                <strong>{label}</strong>
                <small>{detail}</small>
              </span>
            </label>
          ))}
        </div>
      </fieldset>
    </>
  );
}
