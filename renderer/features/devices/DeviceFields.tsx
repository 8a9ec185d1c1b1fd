import type { ReactElement } from 'react';
import type { OwnDevice } from '../../../shared/features/devices/model';
import { Option, TextField } from '../../ui';

type Settings = Omit<OwnDevice, 'id'>;

const ACCESS_LEVELS = [
  { approvalsOnly: false, label: 'Everything', detail: 'The inbox, messages and terminals, and so any command.' },
  { approvalsOnly: true, label: 'Approvals only', detail: 'It reads and answers requests, and sees nothing else.' },
];

export function DeviceFields({
  settings,
  onChange,
}: {
  settings: Settings;
  onChange: (settings: Settings) => void;
}): ReactElement {
  return (
    <>
      <TextField
        label="Name"
        placeholder="My phone"
        value={settings.name}
        onChange={(name) => onChange({ ...settings, name })}
      />
      <fieldset className="field">
        <legend>It may use</legend>
        <div className="options">
          {ACCESS_LEVELS.map(({ approvalsOnly, label, detail }) => (
            <Option
              key={label}
              name="reach"
              label={label}
              hint={detail}
              checked={approvalsOnly === settings.approvalsOnly}
              onChange={() => onChange({ ...settings, approvalsOnly })}
            />
          ))}
        </div>
      </fieldset>
    </>
  );
}
