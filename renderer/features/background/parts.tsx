import type { LucideIcon } from 'lucide-react';
import type { ComponentType, ReactElement, ReactNode } from 'react';
import type { HistoryEntry } from '../../../shared/features/background/model';
import { hostOf } from '../../../shared/lib/host-ids';
import { toFailure } from '../../../shared/protocol/errors';
import { showSession } from '../../app';
import { addSessions, cockpit, onEvents, useFetched } from '../../data';
import { HostLabel } from '../../entities';
import {
  confirmDanger,
  Facts,
  Part,
  TimeAgo,
  ToneIcon,
  useWork,
  VirtualList,
  Visible,
  WhenLoaded,
  type Tone,
} from '../../ui';
import { showBackground } from './page';

/** How often the output of running work is read. */
const REFRESH_MS = 1_000;

export const staleAfter = onEvents('job.changed', 'run.changed', 'schedule.changed', 'operation.changed');

export interface Item {
  id: string;
  title: string;
  word: string;
  tone: Tone;
  at: number;
}

/** One tab of the page. */
export interface TabSpec {
  label: string;
  icon: LucideIcon;
  whenEmpty: string;
  list: () => Promise<Item[]>;
  create: { label: string; run: () => unknown };
  Detail: (props: { id: string }) => ReactNode;
}

/** Makes a tab's `Detail`, which loads one item and polls it while `isLive`. */
export function detailView<Value>(
  load: (id: string) => Promise<Value>,
  Body: ComponentType<{ value: Value }>,
  isLive?: (value: Value) => boolean,
): TabSpec['Detail'] {
  return function Detail({ id }) {
    const query = useFetched(['background item', id], () => load(id), {
      staleAfter,
      refetchInterval: ({ state: { data } }) => Boolean(data && isLive?.(data)) && REFRESH_MS,
    });
    // One that was here a moment ago was removed, and its list is about to say so.
    if (query.data !== undefined && toFailure(query.error).code.endsWith('_NOT_FOUND'))
      return <p className="muted">It was removed.</p>;
    return <WhenLoaded query={query}>{(value) => <Body value={value} />}</WhenLoaded>;
  };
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
  confirmDanger(`Delete this ${kind}?`, note, 'Delete', () => remove().then(() => showBackground(`${kind}s`)));

interface HeadProps {
  item: Item;
  /** Buttons by their labels; a falsy one is left out. */
  actions: Record<string, false | null | '' | (() => unknown)>;
  facts: Record<string, string | false | null>;
}

export function Head({ item: { id, title, word, tone }, actions, facts }: HeadProps): ReactElement {
  const { failure, button } = useWork();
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
      <div className="row">{Object.entries(actions).map(([label, action]) => action && button(label, action))}</div>
      {failure}
      <Facts facts={facts} />
    </header>
  );
}

export function History({ of, id }: { of: 'run' | 'operation'; id: string }): ReactElement {
  async function load(): Promise<HistoryEntry[]> {
    const all: HistoryEntry[] = [];
    for (;;) {
      const after = all.at(-1)?.seq;
      const { events } = await (of === 'run'
        ? cockpit.call('run.events', { run: id, after })
        : cockpit.call('operation.events', { operation: id, after }));
      if (all.length === all.push(...events)) return all;
    }
  }
  return (
    <Part heading="History">
      <WhenLoaded query={useFetched([`${of}.events`, id], load, { staleAfter })}>
        {(events) => (
          <VirtualList className="timeline" items={events} keyOf={({ seq }) => String(seq)} rowHeight={52}>
            {({ kind, text, at }) => (
              <>
                <p>
                  <strong>{kind.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase())}</strong>
                  <TimeAgo at={at} />
                </p>
                <span className="muted">
                  <Visible text={text} />
                </span>
              </>
            )}
          </VirtualList>
        )}
      </WhenLoaded>
    </Part>
  );
}
