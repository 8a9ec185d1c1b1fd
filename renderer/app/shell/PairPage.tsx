import { Smartphone } from 'lucide-react';
import type { ReactElement } from 'react';
import { PairingReply } from '../../../shared/features/devices/model';
import { keepDeviceToken } from '../../data';
import { EmptyState, useWork } from '../../ui';

async function pair(code: string): Promise<void> {
  const reply = await fetch('/pair', { method: 'POST', body: JSON.stringify({ code }) })
    .then(async (response) => PairingReply.parse(await response.json()))
    .catch(() => ({ error: { message: 'Wheelhouse did not answer. Check that phone access is on, and try again.' } }));
  if ('error' in reply) throw new Error(reply.error.message);
  keepDeviceToken(reply.token);
  location.replace(location.pathname);
}

/** Pairs only on a tap, so that a scanner's preview of the link does not use up the code. */
export function PairPage({ code }: { code: string }): ReactElement {
  const { failure, button } = useWork();
  return (
    <main className="offline">
      <EmptyState icon={Smartphone} title="Pair with Wheelhouse">
        <p>This browser will be able to answer your agents’ requests, until you revoke it on the computer.</p>
        {button('Pair this device', () => pair(code), true)}
        <p>{failure}</p>
      </EmptyState>
    </main>
  );
}
