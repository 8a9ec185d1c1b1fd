import { useState, type ReactElement } from 'react';
import type { Approval } from '../../../shared/features/approvals/model';
import type { Offer, OfferedSet, Offers } from '../../../shared/features/approvals/offer';
import { describeMatch } from '../../../shared/features/approvals/rule';
import { runsAnything } from '../../../shared/features/approvals/runs-anything';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { plural } from '../../../shared/lib/text';
import { cockpit, useCommand, useReplica } from '../../data';
import { withHost } from '../../entities';
import { BareSelect, FormDialog, openDialog, Visible, WhenLoaded } from '../../ui';
import { offerCovered } from './CoveredDialog';
import { MatchWarning } from './MatchField';
import { useHasSettled } from './use-has-settled';
import './rules.css';

const TEXTS: Record<OfferedSet, { title: string; lead: string; empty: string }> = {
  starter: {
    title: 'Starter set',
    lead: 'Let every agent run these without asking in',
    empty: 'This workspace has the whole starter set already.',
  },
  import: {
    title: 'Import allow lists',
    lead: 'Apply your agents’ own allow lists to every agent in',
    empty: 'The settings of Claude Code and Codex have nothing to add here.',
  },
};
/** Up to this length, a rule with nothing more to say fits a column. */
const SHORT = 18;

/** An offer with its number in the whole list, and its tick as the operator left it. */
type Row = Offer & { number: number };

interface GroupProps {
  source: string;
  note?: string;
  rows: Row[];
  tick: (rows: Row[], on: boolean) => void;
}

function Group({ source, note, rows, tick }: GroupProps): ReactElement {
  const count = rows.filter(({ ticked }) => ticked).length;
  const showMixed = (box: HTMLInputElement | null): void => {
    if (box) box.indeterminate = count > 0 && count < rows.length;
  };
  return (
    <section className="offers" aria-label={source}>
      <label className="switch">
        <input ref={showMixed} type="checkbox" checked={count > 0} onChange={() => tick(rows, count === 0)} />
        <strong>
          <Visible text={source} />
        </strong>
        <span className="muted push-right">
          {count} of {rows.length}
        </span>
      </label>
      {note && <p className="card-note">{note}</p>}
      <ul>
        {rows.map((row) => {
          const { match, exceptions, number, ticked } = row;
          const text = describeMatch(match);
          return (
            <li key={number} data-wide={text.length > SHORT || exceptions.length > 0 || runsAnything(match) !== null}>
              <label className="switch">
                <input type="checkbox" checked={ticked} onChange={() => tick([row], !ticked)} />
                <code>
                  <Visible text={text} />
                </code>
              </label>
              <MatchWarning match={match} />
              {exceptions.length > 0 && (
                <p className="card-note">
                  Still asks about: <Visible text={exceptions.map(describeMatch).join('; ')} />
                </p>
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

function LeftOut({ leftOut, isOpen }: Pick<Offers, 'leftOut'> & { isOpen: boolean }): ReactElement | null {
  if (leftOut.length === 0) return null;
  return (
    <details className="left-out" open={isOpen}>
      <summary>{leftOut.length} left out</summary>
      <ul>
        {leftOut.map(({ entry, source, why }, index) => (
          <li key={index}>
            <code>
              <Visible text={entry} />
            </code>
            <small className="muted">
              <Visible text={source} />
            </small>
            <p className="card-note">
              <Visible text={why} />
            </p>
          </li>
        ))}
      </ul>
    </details>
  );
}

interface Props {
  set: OfferedSet;
  first: Workspace;
  onSaved: (covered: Approval[]) => void;
}

function OffersDialog({ set, first, onSaved }: Props): ReactElement {
  const workspaces = useReplica((state) => state.workspaces);
  const [{ id, path: cwd, host }, setWorkspace] = useState(first);
  const query = useCommand(`rule.${set}`, { cwd }, { host, placeholderData: undefined });
  const { offers = [], fingerprint = '' } = query.data ?? {};
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const rows = offers.map((offer, at) => ({
    ...offer,
    number: at + 1,
    ticked: ticks[`${fingerprint} ${at + 1}`] ?? offer.ticked,
  }));
  const tick = (changed: Row[], on: boolean): void =>
    setTicks({ ...ticks, ...Object.fromEntries(changed.map(({ number }) => [`${fingerprint} ${number}`, on])) });
  const numbers = (on: boolean): number[] => rows.flatMap(({ ticked, number }) => (ticked === on ? number : []));
  const chosen = numbers(true);
  const disabled = !useHasSettled() || chosen.length === 0;

  async function save(): Promise<void> {
    const input = { set, cwd, fingerprint, with: chosen, without: numbers(false) };
    try {
      onSaved((await cockpit.at(host).call('rule.accept', input)).covered);
    } catch (error) {
      void query.refetch();
      throw error;
    }
  }

  const { title, lead, empty } = TEXTS[set];
  return (
    <FormDialog
      title={title}
      focusesSubmit
      submit={{ label: `Save ${plural(chosen.length, 'rule')}`, disabled, run: save }}
    >
      <p className="row offers-lead">
        <span className="muted">{lead}</span>
        <BareSelect
          label="Workspace"
          value={id}
          choices={Object.values(workspaces).map((each) => [each.id, withHost(each.name, each)])}
          onChange={(other) => setWorkspace(workspaces[other] ?? first)}
        />
      </p>
      <WhenLoaded query={query} loadingText="Reading…">
        {({ notes, leftOut }) => (
          <>
            {rows.length === 0 && <p>{empty}</p>}
            {[...new Set(rows.map(({ source }) => source))].map((source) => (
              <Group
                key={source}
                source={source}
                note={notes[source]}
                rows={rows.filter((row) => row.source === source)}
                tick={tick}
              />
            ))}
            <LeftOut leftOut={leftOut} isOpen={rows.length === 0} />
          </>
        )}
      </WhenLoaded>
    </FormDialog>
  );
}

/** Tells whether any rule was saved. */
export async function openOffers(set: OfferedSet, workspace: Workspace): Promise<boolean> {
  let covered: Approval[] | undefined;
  await openDialog(<OffersDialog set={set} first={workspace} onSaved={(requests) => (covered = requests)} />);
  await offerCovered(covered ?? []);
  return covered !== undefined;
}
