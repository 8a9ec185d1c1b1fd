import { useState, type ReactElement } from 'react';
import { InboxKind, KIND_LABELS } from '../../../shared/features/inbox/model';
import { chime, notificationPermission } from '../../app';
import { cockpit, setPreferences, useReplica } from '../../data';
import { attempt, isPhone, Section, Switch } from '../../ui';

export function InboxSettings(): ReactElement {
  const { notifications, sound, muted } = useReplica((state) => state.preferences);
  const [permission, setPermission] = useState(notificationPermission);
  return (
    <>
      {!isPhone() && (
        <Section title="When an agent needs you">
          <div className="two-columns">
            <Switch
              label={permission === 'denied' ? 'Notify me (blocked by this browser)' : 'Notify me'}
              on={notifications && permission === 'granted'}
              onChange={(on) => {
                setPreferences({ notifications: on });
                if (on && permission !== 'denied') void Notification.requestPermission().then(setPermission);
              }}
            />
            <Switch
              label="Play a sound"
              on={sound}
              onChange={(on) => {
                setPreferences({ sound: on });
                if (on) chime();
              }}
            />
          </div>
        </Section>
      )}
      <Section title="Items to announce">
        <div className="two-columns">
          {InboxKind.options.map((kind) => (
            <Switch
              key={kind}
              label={KIND_LABELS[kind]}
              on={!muted.includes(kind)}
              onChange={(on) => attempt(() => cockpit.call(on ? 'inbox.unmute' : 'inbox.mute', { kind }))}
            />
          ))}
        </div>
        <p className="muted">The others still come to the inbox, with no notification, count or webhook.</p>
      </Section>
    </>
  );
}
