import { useEffect, useState, type ReactElement } from 'react';
import { cockpit } from './connection';
import { useCockpit } from './store';

const DISK_CHECK_MS = 10_000;

/** No event can bring this news, since an event is written to that disk. */
function useDiskFull(): string | null {
  const [diskFull, setDiskFull] = useState(() => useCockpit.getState().status?.diskFull ?? null);
  useEffect(() => {
    function check(): void {
      if (document.hidden) return;
      cockpit.call('status', {}).then(
        (status) => setDiskFull(status.diskFull ?? null),
        () => undefined,
      );
    }
    const checks = setInterval(check, DISK_CHECK_MS);
    addEventListener('focus', check);
    return () => {
      clearInterval(checks);
      removeEventListener('focus', check);
    };
  }, []);
  return diskFull;
}

export function StoreNotice(): ReactElement | null {
  const { readOnly, notice } = useCockpit((state) => state.status) ?? {};
  const [isRead, setRead] = useState(false);
  const diskFull = useDiskFull();
  const refusal = readOnly ?? diskFull;
  if (refusal)
    return (
      <p className="notice attention" role="alert">
        {refusal}
      </p>
    );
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
