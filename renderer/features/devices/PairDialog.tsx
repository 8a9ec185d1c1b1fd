import { Copy } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import { encode } from 'uqr';
import { adviceOn, PAIRING_MINUTES } from '../../../shared/features/devices/model';
import type { OutputOf } from '../../../shared/protocol/commands';
import { cockpit, onEvents, openForm, useCommand, useFields } from '../../data';
import { closeDialog, FormDialog, IconButton, InfoDialog, openDialog, showToast } from '../../ui';
import { DeviceFields } from './DeviceFields';
import './devices.css';

type Offer = OutputOf<'device.pair'>;

/** Dark on light in either theme, since not every scanner reads the reverse. */
function QrCode({ text }: { text: string }): ReactElement {
  const { size, data } = encode(text, { border: 4, ecc: 'M' });
  const path = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
  return (
    <svg className="qr-code" role="img" aria-label="Pairing code" viewBox={`0 0 ${size} ${size}`}>
      <path d={path} />
    </svg>
  );
}

function CodeDialog({ offer: { id, name, url, expiresAt } }: { offer: Offer }): ReactElement {
  const devices = useCommand('device.list', {}, { staleAfter: onEvents('phone.changed') });
  const paired = devices.data?.some((device) => device.id === id);
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(true), expiresAt - Date.now());
    return () => clearTimeout(timer);
  }, [expiresAt]);
  useEffect(() => {
    if (!paired) return;
    showToast('note', `${name} is paired.`);
    closeDialog();
  }, [paired, name]);

  return (
    <InfoDialog title={`Scan this on ${name}`}>
      {expired || url === null ? (
        <p role="alert">This code has expired. Close this, and pair again.</p>
      ) : (
        <>
          <QrCode text={url} />
          <p className="muted">
            It works once, within {PAIRING_MINUTES} minutes, while this is open. Whoever has it can pair.{' '}
            {adviceOn(url)}
          </p>
          <div className="inline-form">
            <input className="input" aria-label="Pairing link" readOnly value={url} />
            <IconButton label="Copy the link" icon={Copy} run={() => navigator.clipboard.writeText(url)} />
          </div>
        </>
      )}
    </InfoDialog>
  );
}

function NameDialog({ onOffer }: { onOffer: (offer: Offer) => void }): ReactElement {
  const [settings, setSettings] = useFields<{ name: string; approvalsOnly: boolean }>({
    name: '',
    approvalsOnly: false,
  });
  const run = async (): Promise<void> => onOffer(await cockpit.call('device.pair', settings));
  return (
    <FormDialog title="Pair a device" submit={{ label: 'Show the code', run, disabled: !settings.name.trim() }}>
      <DeviceFields settings={settings} onChange={setSettings} />
    </FormDialog>
  );
}

export async function pairDevice(): Promise<void> {
  const offers: Offer[] = [];
  await openForm(<NameDialog onOffer={(offer) => offers.push(offer)} />, { owner: '', name: 'new device' });
  for (const offer of offers) {
    await openDialog(<CodeDialog offer={offer} />);
    cockpit.notify('device.cancel-pairing', {});
  }
}
