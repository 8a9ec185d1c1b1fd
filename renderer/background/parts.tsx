import { Ban, CircleAlert, CircleCheck, CircleDashed, CircleDotDashed, CircleX, type LucideIcon } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { hostOf } from '../../shared/contract/ids';
import type { Happening } from '../../shared/features/background/model';
import { cockpit } from '../cockpit/connection';
import { addSessions, useCockpit } from '../cockpit/store';
import { HostLabel } from '../hosts/HostLabel';
import { showBackground, showSession } from '../stage/store';
import { Visible } from '../text/Visible';
import { confirmFirst } from '../ui/confirm';
import { TimeAgo } from '../ui/time';
import { useLoaded, WhenLoaded, type Loaded } from '../ui/use-loaded';
import { useWork } from '../ui/use-work';
import { useIsWindowVisible } from '../ui/visibility';

const REFRESH_MS = 1_000;

const TONES = {
  waiting: CircleDashed,
  active: CircleDotDashed,
  attention: CircleAlert,
  good: CircleCheck,
  bad: CircleX,
  off: Ban,
};
export type Tone = keyof typeof TONES;

export function ToneIcon({ tone }: { tone: Tone }): ReactElement {
  const Icon = TONES[tone];
  return <Icon className="tone-icon" data-tone={tone} />;
}

export interface Item {
  id: string;
  title: string;
  word: string;
  tone: Tone;
  at: number;
}

/** One tab of the page. */
export interface Kind {
  label: string;
  icon: LucideIcon;
  whenEmpty: string;
  list: () => Promise<Item[]>;
  create: { label: string; run: () => unknown };
  Detail: (props: { id: string }) => ReactNode;
}

/** Loads again after each change to the background work, and each second while `isLive` and in sight. */
export function useFresh<Value>(
  load: () => Promise<Value>,
  isLive: (value: Value) => boolean = () => false,
): Loaded<Value> {
  const revision = useCockpit(({ backgroundRevision, generation }) => `${generation} ${backgroundRevision}`);
  const [ticks, setTicks] = useState(0);
  const loaded = useLoaded(load, `${revision} ${ticks}`);
  const polls = useIsWindowVisible() && loaded !== null && 'value' in loaded && isLive(loaded.value);
  useEffect(() => {
    const timer = polls ? setTimeout(() => setTicks(ticks + 1), REFRESH_MS) : undefined;
    return () => clearTimeout(timer);
  }, [polls, ticks]);
  return loaded;
}

export async function openSession(session: string): Promise<void> {
  addSessions([await cockpit.call('session.show', { session })]);
  showSession(session);
}

export const confirmDelete = (
  kind: 'job' | 'run' | 'operation',
  note: string,
  remove: () => Promise<unknown>,
): Promise<void> =>
  confirmFirst(`Delete this ${kind}?`, note, 'Delete', () => remove().then(() => showBackground(`${kind}s`)));

interface HeadProps {
  item: Item;
  /** Buttons by their labels; a falsy one is left out. */
  actions: Record<string, false | null | '' | (() => unknown)>;
  facts: Record<string, string | false | null>;
}

export function Head({ item: { id, title, word, tone }, actions, facts }: HeadProps): ReactElement {
  const { busy, failure, run } = useWork();
  return (
    <header>
      <h1>
        <Visible text={title} />
      </h1>
      <div className="row">
        <span className="chip" role="status">
          <ToneIcon tone={tone} />
          {word}
        </span>
        <HostLabel host={hostOf(id)} />
      </div>
      <div className="row">
        {Object.entries(actions).map(
          ([label, action]) =>
            action && (
              <button key={label} className="button" aria-disabled={busy} onClick={() => run(action)}>
                {label}
              </button>
            ),
        )}
      </div>
      {failure}
      <dl className="background-facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>
                  <Visible text={value} />
                </dd>
              </div>
            ),
        )}
      </dl>
    </header>
  );
}

export function Part({ heading, children }: { heading: string; children: ReactNode }): ReactElement {
  return (
    <section aria-label={heading}>
      <h3>{heading}</h3>
      {children}
    </section>
  );
}

export function Bullets({ heading, items }: { heading: string; items: string[] }): ReactElement | null {
  if (items.length === 0) return null;
  return (
    <Part heading={heading}>
      <ul>
        {items.map((item, index) => (
          <li key={index} className="bullet">
            <Visible text={item} />
          </li>
        ))}
      </ul>
    </Part>
  );
}

export function History({ of, id }: { of: 'run' | 'operation'; id: string }): ReactElement {
  const load = useCallback(async () => {
    const all: Happening[] = [];
    for (;;) {
      const after = all.at(-1)?.seq;
      const { events } = await (of === 'run'
        ? cockpit.call('run.events', { run: id, after })
        : cockpit.call('operation.events', { operation: id, after }));
      if (all.length === all.push(...events)) return all;
    }
  }, [of, id]);
  return (
    <Part heading="History">
      <WhenLoaded loaded={useFresh(load)} meanwhile="">
        {(events) => (
          <ul className="timeline">
            {events.map(({ seq, kind, text, at }) => (
              <li key={seq}>
                <p>
                  <strong>{kind.replace('_', ' ').replace(/^./, (letter) => letter.toUpperCase())}</strong>
                  <TimeAgo at={at} />
                </p>
                <span className="muted">
                  <Visible text={text} />
                </span>
              </li>
            ))}
          </ul>
        )}
      </WhenLoaded>
    </Part>
  );
}
