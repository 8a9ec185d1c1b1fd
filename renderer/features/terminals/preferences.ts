import { useEffect } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { FONT_SIZES } from '../../../shared/features/preferences/model';
import { cockpit, useAppearance, useReplica } from '../../data';

/** Tells each cockpit the theme, since programs ask for the background colour. */
export function TerminalColours(): null {
  const { foreground, background } = useAppearance().theme;
  const connected = useReplica(
    useShallow(({ hosts }) => Object.keys(hosts).filter((name) => hosts[name]?.state === 'connected')),
  );
  useEffect(() => {
    for (const host of [undefined, ...connected]) cockpit.notify('terminal.colours', { foreground, background }, host);
  }, [foreground, background, connected]);
  return null;
}

let zooming: Promise<unknown> = Promise.resolve();

/** A step of zero goes back to the usual size. Each step starts from the one before, however fast they come. */
export function zoom(step: number): Promise<unknown> {
  const apply = (): Promise<unknown> => {
    const wanted = step === 0 ? FONT_SIZES.usual : useReplica.getState().preferences.fontSize + step;
    return cockpit.call('preferences.set', { fontSize: Math.min(Math.max(wanted, FONT_SIZES.least), FONT_SIZES.most) });
  };
  return (zooming = zooming.then(apply, apply));
}
