import { useState, type ReactElement } from 'react';
import type { Preferences } from '../../../shared/features/preferences/model';
import { plural } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, setPreferences, useReplica } from '../../data';
import { StartAtLogin } from '../../entities';
import { attempt, Select } from '../../ui';

const THEMES: [Preferences['theme'], string][] = [
  ['system', 'Match the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
];

/** The usual amounts, and the one that is set, which the CLI may have chosen. Zero is never. */
function amounts(usual: number[], current: number, inWords: (amount: number) => string): [string, string][] {
  return [...new Set([0, ...usual, current])].map((amount) => [
    String(amount),
    amount === 0 ? 'Never' : `After ${inWords(amount)}`,
  ]);
}

/** Asks for confirmation if the new period would delete sessions at once. */
function Retention(): ReactElement {
  const saved = useReplica((state) => state.preferences.retentionDays);
  const [proposed, setProposed] = useState<{ days: number; sessions: number } | null>(null);
  const choose = (days: number, deleteSessions?: number): void =>
    attempt(() =>
      cockpit.call('preferences.set', { retentionDays: days, deleteSessions }).then(
        () => setProposed(null),
        (error: unknown) => {
          const { code, details } = toFailure(error);
          if (code !== 'WOULD_DELETE_SESSIONS') throw error;
          setProposed({ days, ...(details as { sessions: number }) });
        },
      ),
    );
  return (
    <>
      <Select
        label="Delete archived sessions"
        value={String(proposed?.days ?? saved)}
        choices={amounts([7, 30, 90, 365], saved, (days) => plural(days, 'day'))}
        onChange={(days) => choose(Number(days))}
      />
      {proposed && (
        <div className="inline-form whole-row" role="alert">
          <span className="muted">Those archived longer ago are deleted now, with their text and requests.</span>
          <button className="button danger push-right" onClick={() => choose(proposed.days, proposed.sessions)}>
            Delete {plural(proposed.sessions, 'session')}
          </button>
        </div>
      )}
    </>
  );
}

const inMinutesOrHours = (minutes: number): string =>
  minutes > 60 ? plural(minutes / 60, 'hour') : plural(minutes, 'minute');

export function GeneralSettings(): ReactElement {
  const { theme, reapIdleMinutes, maxRuns, parkRunsMinutes } = useReplica((state) => state.preferences);
  return (
    <>
      <div className="two-columns">
        <Select label="Theme" value={theme} choices={THEMES} onChange={(theme) => setPreferences({ theme })} />
        <Select
          label="Stop hidden, idle agents until needed"
          value={String(reapIdleMinutes)}
          choices={amounts([15, 60, 240, 1440], reapIdleMinutes, inMinutesOrHours)}
          onChange={(minutes) => setPreferences({ reapIdleMinutes: Number(minutes) })}
        />
        <Select
          label="Runs at once"
          value={String(maxRuns)}
          choices={[...new Set([1, 2, 4, 8, 16, maxRuns])].map((count) => [String(count), String(count)])}
          onChange={(count) => setPreferences({ maxRuns: Number(count) })}
        />
        <Select
          label="Park a run that waits for you"
          value={String(parkRunsMinutes)}
          choices={amounts([5, 30, 240, 1440], parkRunsMinutes, inMinutesOrHours)}
          onChange={(minutes) => setPreferences({ parkRunsMinutes: Number(minutes) })}
        />
        <Retention />
      </div>
      <StartAtLogin />
    </>
  );
}
