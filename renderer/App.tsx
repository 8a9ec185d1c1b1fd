import { useEffect, type ReactElement } from 'react';
import { importBrowserComments } from './changes/drafts';
import { Offline } from './cockpit/Offline';
import { StoreNotice } from './cockpit/StoreNotice';
import { cockpit, desktop } from './cockpit/connection';
import { pairingCode } from './cockpit/credential';
import { useCockpit } from './cockpit/store';
import { PairPage } from './phone/PairPage';
import { PhoneCockpit } from './phone/PhoneCockpit';
import { useIsPhone } from './phone/form-factor';
import { useIsLimited } from './phone/this-device';
import { Queue } from './queue/Queue';
import { announceArrivals } from './queue/announce';
import { useWaitingCount } from './queue/store';
import { Rail } from './rail/Rail';
import { useShortcuts } from './shortcuts/use-shortcuts';
import { Stage } from './stage/Stage';
import { useTerminalColours } from './terminal/appearance';
import { Boundary } from './ui/Boundary';
import { DialogHost } from './ui/Dialog';
import { attempt, Toasts } from './ui/Toasts';
import { useApplyTheme } from './ui/theme';
import { DropZone } from './workspaces/DropZone';
import './app.css';
import './phone/phone.css';
import './phone/touch.css';

function Columns(): ReactElement {
  useShortcuts();
  useTerminalColours();
  useEffect(() => {
    // Listing reads the branches again, which a watch misses when a whole folder is replaced.
    const onFocus = (): void => cockpit.notify('workspace.list', {});
    addEventListener('focus', onFocus);
    return () => removeEventListener('focus', onFocus);
  }, []);
  useEffect(announceArrivals, []);
  return (
    <>
      <div className="cockpit">
        <Boundary name="The rail">
          <Rail />
        </Boundary>
        <Stage />
        <Boundary name="The queue">
          <Queue />
        </Boundary>
      </div>
      <DropZone />
    </>
  );
}

function Cockpit(): ReactElement {
  const waiting = useWaitingCount();
  const phone = useIsPhone();
  const limited = useIsLimited();
  useEffect(() => attempt(importBrowserComments), []);
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Wheelhouse` : 'Wheelhouse';
    desktop?.setWaiting(waiting);
    return () => void (document.title = 'Wheelhouse');
  }, [waiting]);

  return (
    <>
      <StoreNotice />
      {phone || limited ? <PhoneCockpit /> : <Columns />}
      <DialogHost />
      <Toasts />
    </>
  );
}

export function App(): ReactElement | null {
  const offline = useCockpit((state) => state.offline);
  const ready = useCockpit((state) => state.status !== null);
  useApplyTheme();
  const code = pairingCode();
  if (code !== null) return <PairPage code={code} />;
  if (offline) return <Offline cause={offline} />;
  return ready ? (
    <Boundary name="The window">
      <Cockpit />
    </Boundary>
  ) : null;
}
