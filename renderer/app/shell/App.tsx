import { QueryClientProvider } from '@tanstack/react-query';
import { useEffect, type ReactElement } from 'react';
import { desktop, pairingCode, queryClient, useApplyTheme, useIsLimited, useReplica } from '../../data';
import { Boundary, DialogHost, Toasts, useIsPhone } from '../../ui';
import { Inbox } from '../inbox/Inbox';
import { announceArrivals } from '../inbox/announce';
import { useWaitingCount } from '../inbox/store';
import { Slot } from '../registry/Slot';
import { registry } from '../registry/registry';
import { Stage } from '../stage/Stage';
import { Columns } from './Columns';
import { Offline } from './Offline';
import { PairPage } from './PairPage';
import { PhoneLayout } from './PhoneLayout';
import { StoreNotice } from './StoreNotice';
import { useShortcuts } from './use-shortcuts';
import './shell.css';
import './phone.css';
import './touch.css';

function DesktopLayout(): ReactElement {
  useShortcuts();
  useEffect(announceArrivals, []);
  return (
    <>
      <Columns rail={<Slot name="rail" />} stage={<Stage />} inbox={<Inbox />} />
      <Slot name="desktop" />
    </>
  );
}

function Connected(): ReactElement {
  const waiting = useWaitingCount();
  const phone = useIsPhone();
  const limited = useIsLimited();
  useEffect(() => {
    const cleanUps = registry().features.map(({ start }) => start?.());
    return () => cleanUps.forEach((cleanUp) => cleanUp?.());
  }, []);
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Wheelhouse` : 'Wheelhouse';
    desktop?.setWaiting(waiting);
    return () => void (document.title = 'Wheelhouse');
  }, [waiting]);

  return (
    <>
      <StoreNotice />
      {phone || limited ? <PhoneLayout /> : <DesktopLayout />}
      <DialogHost />
      <Toasts />
    </>
  );
}

export function App(): ReactElement | null {
  const offline = useReplica((state) => state.offline);
  const ready = useReplica((state) => state.status !== null);
  useApplyTheme();
  const code = pairingCode();
  if (code !== null) return <PairPage code={code} />;
  if (offline) return <Offline cause={offline} />;
  return ready ? (
    <Boundary name="The window">
      <QueryClientProvider client={queryClient}>
        <Connected />
      </QueryClientProvider>
    </Boundary>
  ) : null;
}
