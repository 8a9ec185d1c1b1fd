import { Unplug } from 'lucide-react';
import type { ReactElement } from 'react';
import { EmptyState } from '../ui/EmptyState';

export function Offline({ cause }: { cause: string }): ReactElement {
  return (
    <main className="offline" role="alert">
      <EmptyState icon={Unplug} title="Not connected">
        <p>{cause}</p>
        <p>
          Open the link that <code>wheelhouse serve</code> or <code>wheelhouse status</code> prints.
        </p>
      </EmptyState>
    </main>
  );
}
