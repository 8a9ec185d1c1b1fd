import { useState, type ReactElement } from 'react';
import { useCommand, useReplica } from '../../data';
import { Button, useOnWindowFocus } from '../../ui';

const DISK_CHECK_MS = 10_000;

/** Polled, since an event would have to be written to the full disk. */
function useDiskFull(): string | null | undefined {
  const { data, refetch } = useCommand(
    'status',
    {},
    { initialData: useReplica.getState().status ?? undefined, refetchOnMount: false, refetchInterval: DISK_CHECK_MS },
  );
  useOnWindowFocus(refetch);
  return data?.diskFull;
}

export function StoreNotice(): ReactElement | null {
  const readOnly = useReplica(({ status }) => status?.readOnly);
  const notice = useReplica((state) => state.notice);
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
      <Button run={() => setRead(true)}>Dismiss</Button>
    </div>
  );
}
