import type { LucideIcon } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { toFailure } from '../../shared/errors';

interface Props {
  icon?: LucideIcon;
  title: string;
  detail: ReactNode;
  /** Buttons by their labels. A failure shows in the row. */
  actions?: Record<string, () => unknown>;
}

/** One item of an `options` list. */
export function ListRow({ icon: Icon, title, detail, actions = {} }: Props): ReactElement {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  function run(action: () => unknown): void {
    if (busy) return;
    setBusy(true);
    setError(null);
    new Promise((resolve) => resolve(action()))
      .catch((failure: unknown) => setError(toFailure(failure).message))
      .finally(() => setBusy(false));
  }
  return (
    <li className="option">
      {Icon && <Icon />}
      <span>
        <strong className="truncate">{title}</strong>
        <small>{detail}</small>
        {error && (
          <small className="error" role="alert">
            {error}
          </small>
        )}
      </span>
      {Object.entries(actions).map(([label, action]) => (
        <button key={label} type="button" className="button" aria-disabled={busy} onClick={() => run(action)}>
          {label}
        </button>
      ))}
    </li>
  );
}
