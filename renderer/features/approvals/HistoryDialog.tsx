import { useInfiniteQuery } from '@tanstack/react-query';
import { useDeferredValue, useState, type ReactElement } from 'react';
import { exportParts } from '../../../shared/contract/export-parts';
import type { HistoryFilter } from '../../../shared/features/approvals/history';
import type { ApprovalRecord, Statistics } from '../../../shared/features/approvals/model';
import { describeMatch, type Rule } from '../../../shared/features/approvals/rule';
import { duration, revealDisguises, revealInvisible } from '../../../shared/lib/text';
import { Slot } from '../../app';
import { cockpit, onEvents, useCommand } from '../../data';
import { HostChoice, outcomeOf, RequestRecord } from '../../entities';
import {
  Button,
  DayBars,
  InfoDialog,
  isPhone,
  openDialog,
  saveParts,
  TimeAgo,
  VirtualList,
  WhenLoaded,
} from '../../ui';
import { HistoryFilters } from './HistoryFilters';
import './approvals.css';

const PAGE = 50;

function WholeRecord({ id }: { id: string }): ReactElement {
  const query = useCommand(
    'approval.show',
    { id },
    { staleAfter: (event) => event.type === 'approval.saved' && event.approval.id === id },
  );
  return (
    <WhenLoaded query={query} loadingText="Loading…">
      {(record) => <RequestRecord record={record} />}
    </WhenLoaded>
  );
}

function Row({ record, open, toggle }: { record: ApprovalRecord; open: boolean; toggle: () => void }): ReactElement {
  const { icon: Icon, tone, text } = outcomeOf(record);
  return (
    <>
      <button className="history-row" aria-expanded={open} onClick={toggle}>
        <Icon className={tone} />
        <code className="truncate">{record.summary}</code>
        <span className="truncate">{revealDisguises(record.sessionTitle)}</span>
        <span className="truncate">{text}</span>
        <TimeAgo at={record.createdAt} />
      </button>
      {open && (record.abridged ? <WholeRecord id={record.id} /> : <RequestRecord record={record} />)}
    </>
  );
}

function WaitingChart({ days }: Pick<Statistics, 'days'>): ReactElement {
  const total = (field: 'waitedMs' | 'asked' | 'byRule'): number => days.reduce((sum, day) => sum + day[field], 0);
  return (
    <section className="field" aria-label="Time spent waiting">
      <span>Time that agents waited for you</span>
      <p>
        <strong className="figure">{duration(total('waitedMs'))}</strong>
        <span className="muted">
          {total('asked')} asked · {total('byRule')} allowed by rules
        </span>
      </p>
      <DayBars
        days={days.map(({ start, waitedMs, asked }) => ({
          start,
          value: waitedMs,
          text: `${duration(waitedMs)}, ${asked} asked`,
        }))}
      />
    </section>
  );
}

function Requests({
  filter,
  host,
}: {
  filter: HistoryFilter & { search: string; rule?: string };
  host?: string;
}): ReactElement {
  // Kept here, since a row that is scrolled away is unmounted.
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  const query = useInfiniteQuery({
    queryKey: ['approval.history', filter, host],
    queryFn: ({ pageParam }) =>
      cockpit.at(host).call('approval.history', { ...filter, before: pageParam, limit: PAGE }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (records) => records[PAGE - 1]?.id,
    select: ({ pages }) => pages.flat(),
    meta: { staleAfter: onEvents('approval.saved', 'session.removed') },
  });
  return (
    <div className="history-list">
      <WhenLoaded query={query} loadingText="Loading…">
        {(records) => (
          <>
            {records.length === 0 && (
              <p className="muted">
                {Object.values(filter).some(Boolean)
                  ? 'Nothing matches. Try fewer words or filters.'
                  : 'Every request that an agent makes is kept here.'}
              </p>
            )}
            <VirtualList
              aria-label="Requests"
              items={records}
              keyOf={({ id }) => id}
              rowHeight={33}
              onEndReached={query.hasNextPage && !query.isFetching ? query.fetchNextPage : undefined}
            >
              {(record) => (
                <Row
                  record={record}
                  open={opened[record.id] ?? false}
                  toggle={() => setOpened({ ...opened, [record.id]: !opened[record.id] })}
                />
              )}
            </VirtualList>
          </>
        )}
      </WhenLoaded>
    </div>
  );
}

function HistoryDialog({ rule: first }: { rule?: Rule }): ReactElement {
  const [typed, setTyped] = useState('');
  const search = useDeferredValue(typed.trim());
  const [chosen, setChosen] = useState<HistoryFilter>({});
  const [rule, setRule] = useState(first);
  const filter = { ...chosen, search, rule: rule?.id };
  const [host, setHost] = useState(first?.host);
  const statistics = useCommand('approval.stats', {}, { host });
  const exportAs = (format: 'jsonl' | 'csv') => (): Promise<void> =>
    saveParts(exportParts((after) => cockpit.at(host).call('approval.export', { ...filter, format, after })));
  return (
    <InfoDialog title="History" wide>
      <div className="charts">
        <WhenLoaded query={statistics} loadingText="Counting…">
          {({ days }) => <WaitingChart days={days} />}
        </WhenLoaded>
        <Slot name="history.charts" host={host} reopen={openHistory} />
      </div>
      <div className="row history-tools">
        {!rule && <HostChoice host={host} onChange={setHost} />}
        <input
          className="input"
          type="search"
          aria-label="Search the history"
          placeholder="Search commands, files and sessions"
          autoFocus={!isPhone()}
          maxLength={1_000}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <HistoryFilters filter={chosen} onChange={setChosen} />
        <Button run={exportAs('csv')}>Export CSV</Button>
        <Button run={exportAs('jsonl')}>Export JSON Lines</Button>
      </div>
      {rule && (
        <p className="notice">
          <span>
            Only what this rule allowed: <code>{revealInvisible(describeMatch(rule.match))}</code>
          </span>
          <Button look="quiet" run={() => setRule(undefined)}>
            Show all
          </Button>
        </p>
      )}
      <Requests key={host} filter={filter} host={host} />
    </InfoDialog>
  );
}

export const openHistory = (): Promise<void> => openDialog(<HistoryDialog />);
export const openAllowedBy = (rule: Rule): Promise<void> => openDialog(<HistoryDialog rule={rule} />);
