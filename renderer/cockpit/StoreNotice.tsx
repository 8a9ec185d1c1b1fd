import { type ReactElement, useState } from 'react';
import { useCockpit } from './store';

export function StoreNotice(): ReactElement | null {
  const { readOnly, notice } = useCockpit((state) => state.status) ?? {};
  const [isRead, setRead] = useState(false);
  if (readOnly) return <p className="notice attention">{readOnly}</p>;
  if (!notice || isRead) return null;
  return (
    <div className="notice attention" role="alert">
      <span>{notice}</span>
      <button className="button" onClick={() => setRead(true)}>
        Dismiss
      </button>
    </div>
  );
}
