import { ShieldOff, Smartphone, Unplug } from 'lucide-react';
import type { ReactElement } from 'react';
import { isPaired, useRefusal } from '../../data';
import { EmptyState } from '../../ui';

function Explanation({ cause }: { cause: string }): ReactElement {
  const refusal = useRefusal();
  if (refusal === 'DEVICE_REVOKED' || refusal === 'NOT_PAIRED') {
    const [icon, title] = refusal === 'NOT_PAIRED' ? [Smartphone, 'Not paired'] : [ShieldOff, 'Access revoked'];
    return (
      <EmptyState icon={icon} title={title}>
        <p>
          To pair this device, scan a new code from Settings › Phone on the computer, or from{' '}
          <code>wheelhouse&nbsp;device&nbsp;pair</code>.
        </p>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Unplug} title="Not connected">
      <p>{cause}</p>
      {isPaired() ? (
        <p>Check that the computer is awake, that phone access is on, and that your tunnel or VPN is up.</p>
      ) : (
        <p>
          Open the link that <code>wheelhouse serve</code> or <code>wheelhouse status</code> prints.
        </p>
      )}
    </EmptyState>
  );
}

export function Offline({ cause }: { cause: string }): ReactElement {
  return (
    <main className="offline" role="alert">
      <Explanation cause={cause} />
    </main>
  );
}
