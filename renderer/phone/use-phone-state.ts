import { useEffect, useState } from 'react';
import type { Device, PhoneAccess, Webhook } from '../../shared/features/devices/model';
import { cockpit } from '../cockpit/connection';
import { useLoaded, type Loaded } from '../ui/use-loaded';

export interface PhoneState {
  access: PhoneAccess;
  devices: Device[];
  webhook: Webhook;
}

async function load(): Promise<PhoneState> {
  const [access, devices, webhook] = await Promise.all([
    cockpit.call('phone.show', {}),
    cockpit.call('device.list', {}),
    cockpit.call('webhook.show', {}),
  ]);
  return { access, devices, webhook };
}

/** It is not in the snapshot, which devices get too. */
export function usePhoneState(): Loaded<PhoneState> {
  const [changedAt, setChangedAt] = useState(0);
  useEffect(
    () =>
      cockpit.listen(
        (message) => message.type === 'event' && message.event.type === 'phone.changed' && setChangedAt(message.seq),
      ),
    [],
  );
  return useLoaded(load, changedAt);
}
