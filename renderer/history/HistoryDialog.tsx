import { useCallback, useDeferredValue, useState, type ReactElement } from 'react';
import type { ApprovalRecord } from '../../shared/features/approvals/model';
import { revealDisguises } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { HostChoice } from '../hosts/HostChoice';
import { isPhone } from '../phone/form-factor';
import { outcomeOf } from '../queue/outcome';
import { draftRule } from '../rules/RuleDialog';
import { InfoDialog, openDialog } from '../ui/Dialog';
import { attempt } from '../ui/Toasts';
import { saveFile } from '../ui/save-file';
import { TimeAgo } from '../ui/time';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { Repeated, WaitingChart } from './Charts';
import { RequestRecord } from './RequestDialog';
import './history.css';

const PAGE = 50;

function Row({ record }: { record: ApprovalRecord }): ReactElement {
  const [open, setOpen] = useState(false);
  const { icon: Icon, tone, text } = outcomeOf(record);
  return (
    <li>
      <button className="history-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon className={tone} />
        <code className="truncate">{record.summary}</code>
        <span className="truncate">{revealDisguises(record.sessionTitle)}</span>
        <span className="truncate">{text}</span>
        <TimeAgo at={record.createdAt} />
      </button>
      {open && <RequestRecord record={record} />}
    </li>
  );
}

/** One page, and on request the pages after it. */
function Page({ search, host, before }: { search: string; host?: string; before?: string }): ReactElement {
  const [showsMore, setShowsMore] = useState(false);
  const approvals = useCockpit((state) => state.approvals);
  const load = useCallback(
    () => cockpit.at(host).call('approval.history', { search, before, limit: PAGE }),
    [host, search, before],
  );
  return (
    <WhenLoaded loaded={useLoaded(load, before ?? approvals)} meanwhile="Loading…">
      {(records) => (
        <>
          {records.length === 0 && !before && (
            <li className="muted">
              {search ? 'Nothing matches. Try fewer words.' : 'Every request that an agent makes is kept here.'}
            </li>
          )}
          {records.map((record) => (
            <Row key={record.id} record={record} />
          ))}
          {records.length === PAGE &&
            (showsMore ? (
              <Page search={search} host={host} before={records.at(-1)?.id} />
            ) : (
              <li>
                <button className="unfold" onClick={() => setShowsMore(true)}>
                  Show earlier requests
                </button>
              </li>
            ))}
        </>
      )}
    </WhenLoaded>
  );
}

function HistoryDialog(): ReactElement {
  const [typed, setTyped] = useState('');
  const search = useDeferredValue(typed.trim());
  const [host, setHost] = useState<string>();
  const statistics = useLoaded(useCallback(() => cockpit.at(host).call('approval.stats', {}), [host]));
  const exportAs = (format: 'jsonl' | 'csv') => (): void =>
    attempt(async () => saveFile(await cockpit.at(host).call('approval.export', { search, format })));
  return (
    <InfoDialog title="History" wide>
      <div className="charts">
        <WhenLoaded loaded={statistics} meanwhile="Counting…">
          {({ days, repeated }) => (
            <>
              <WaitingChart days={days} />
              <Repeated repeated={repeated} onMakeRule={(id) => draftRule(id).then(openHistory)} />
            </>
          )}
        </WhenLoaded>
      </div>
      <div className="inline-form">
        <HostChoice host={host} onChange={setHost} />
        <input
          className="input"
          type="search"
          aria-label="Search the history"
          placeholder="Search commands, files, sessions and outcomes"
          autoFocus={!isPhone()}
          maxLength={1_000}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button className="button" onClick={exportAs('csv')}>
          Export CSV
        </button>
        <button className="button" onClick={exportAs('jsonl')}>
          Export JSON Lines
        </button>
      </div>
      <ul className="history-list" aria-label="Requests">
        <Page key={host} search={search} host={host} />
      </ul>
    </InfoDialog>
  );
}

export const openHistory = (): Promise<void> => openDialog(<HistoryDialog />);
