import type { ReactElement, ReactNode } from 'react';
import type { Preferences } from '../../shared/features/preferences/model';
import { cockpit } from '../cockpit/connection';
import { attempt } from '../ui/Toasts';

export const setPreferences = (changes: Partial<Preferences>): void =>
  attempt(() => cockpit.call('preferences.set', changes));

export function Section({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="field" aria-label={title}>
      <span>{title}</span>
      {children}
    </section>
  );
}
