import { AlignJustify, CircleCheck, GitMerge, History, SquareSplitHorizontal, Undo2 } from 'lucide-react';
import { useEffect, useRef, type ReactElement, type ReactNode } from 'react';
import { describeLeftAlone, describeUncovered } from '../../../shared/features/checkpoints/model';
import type { Session } from '../../../shared/features/sessions/model';
import type { Changes, GitOperation } from '../../../shared/features/worktrees/model';
import { oneLine, plural, revealDisguises } from '../../../shared/lib/text';
import { clearFocusRequest, Slot, type PanelProps } from '../../app';
import { cockpit, sendDraft, useReplica } from '../../data';
import { undo } from '../../entities';
import { LineCounts } from '../../entities/files/FileDiffs';
import {
  Affected,
  BareSelect,
  EmptyState,
  MenuButton,
  showToast,
  useIsPhone,
  useWork,
  WhenLoaded,
  type Work,
} from '../../ui';
import './changes.css';
import { changeComments, commentsDraft, useComments } from './comments';
import { confirmCommit } from './CommitDialog';
import { discard, openHistory } from './discard';
import { Files } from './Files';
import { setScope, useDiffLayout, useScopes, type Scope } from './store';
import { useChanges, useChangingTurns, useScoped, type ChangingTurn, type Shown } from './use-changes';

const READING = 'Reading the changes…';

interface Props {
  session: Session;
  changes: Changes;
  reload: () => void;
}

function scopeChoices({ base, head }: Changes, inWorktree: boolean, turns: ChangingTurn[]): [Scope, string][] {
  const label = ({ prompt }: ChangingTurn): string => revealDisguises(oneLine(prompt, 48)) || '(no message)';
  const [latest, ...earlier] = turns;
  const choices: ([Scope, string] | false | undefined)[] = [
    (inWorktree || base !== head) && ['branch', 'Whole branch'],
    ['uncommitted', 'Uncommitted'],
    latest && ['latest', `${latest.isOpen ? 'This' : 'Last'} turn: ${label(latest)}`],
    ...earlier.map((turn): [Scope, string] => [`turn ${turn.id}`, `Turn: ${label(turn)}`]),
  ];
  return choices.filter((choice) => choice !== false && choice !== undefined);
}

function Steps({ session, changes, reload, shown, isOpen }: Props & { shown?: Shown; isOpen: boolean }): ReactNode {
  const { id } = session;
  const worktree = useReplica((state) => state.worktrees[session.worktree?.id ?? '']);
  const { failure, button: plainButton } = useWork();
  const comments = useComments(id).filter(({ text }) => text.trim());
  const button: Work['button'] = (label, work, primary) =>
    plainButton(label, () => Promise.resolve(work()).finally(reload), primary);
  async function send(): Promise<void> {
    await sendDraft(commentsDraft(id), (key) => cockpit.call('changes.comment', { session: id, comments }, key));
    changeComments(id, (all) => all.filter((each) => !comments.includes(each)));
    showToast('note', `${plural(comments.length, 'comment')} sent to ${session.title}.`);
  }
  const canUndo = shown?.scope === 'turn' && !shown.isUndone && shown.files.length > 0 && !isOpen;
  const canCommit = changes.uncommitted > 0 && !changes.files.some(({ conflicted }) => conflicted);
  return (
    <div className="review-steps">
      {comments.length > 0 && button(`Send ${plural(comments.length, 'comment')}`, send, true)}
      {canUndo && button('Undo turn', () => undo({ kind: 'turn', id: shown.turnId }, shown))}
      {canCommit &&
        button('Commit…', () => confirmCommit(id, shown?.fingerprint ?? changes.fingerprint), comments.length === 0)}
      {worktree && (
        <Slot name="changes.landing" worktree={worktree} reviewed={{ sessionId: id, changes }} button={button} />
      )}
      {worktree && <Slot name="worktree.buttons" worktree={worktree} />}
      {failure}
    </div>
  );
}

interface RemarksProps {
  shown: Shown;
  changes: Changes;
  operation?: GitOperation | null;
  /** The files have changed since `shown` was read. */
  isStale: boolean;
}

function Remarks({ shown, changes, operation, isStale }: RemarksProps): ReactNode {
  if (shown.scope === 'turn')
    return (
      <>
        {shown.isUndone && <p className="muted">This turn has been undone.</p>}
        <Affected
          heading="Changed meanwhile, and left alone by an undo"
          items={shown.leftAlone.map(describeLeftAlone)}
        />
        {shown.files.length === 0 && (
          <p className="muted">No change can be traced to this turn. {describeUncovered(0)}</p>
        )}
      </>
    );
  if (shown.files.length > 0) return null;
  if (operation)
    return (
      <EmptyState icon={GitMerge} title={`A ${operation} is in progress`}>
        <p>Continue it or abort it below.</p>
      </EmptyState>
    );
  if (isStale) return <p className="muted">{READING}</p>;
  return (
    <EmptyState
      icon={CircleCheck}
      title={changes.commits.length > 0 && shown.scope === 'uncommitted' ? 'Everything is committed' : 'No changes'}
    >
      <p>What the agent changes will show here.</p>
    </EmptyState>
  );
}

const LAYOUTS = [
  ['Unified', AlignJustify],
  ['Split', SquareSplitHorizontal],
] as const;

function LayoutSwitch(): ReactElement {
  const { isSplit } = useDiffLayout();
  return (
    <div className="view-switch" role="group" aria-label="Diff layout">
      {LAYOUTS.map(([label, Icon]) => (
        <button
          key={label}
          aria-label={label}
          title={`${label} diff`}
          aria-pressed={isSplit === (label === 'Split')}
          onClick={() => useDiffLayout.setState({ isSplit: label === 'Split' })}
        >
          <Icon />
          <span>{label}</span>
        </button>
      ))}
    </div>
  );
}

function Review(props: Props): ReactElement {
  const { session, changes, reload } = props;
  const { id } = session;
  const isPhone = useIsPhone();
  const worktree = useReplica((state) => state.worktrees[session.worktree?.id ?? '']);
  const turns = useChangingTurns(id, changes) ?? [];
  const choices = scopeChoices(changes, worktree !== undefined, turns);
  const wanted = useScopes((scopes) => (scopes[id] === `turn ${turns[0]?.id}` ? 'latest' : scopes[id]));
  const [chosen = 'uncommitted'] = choices.find(([scope]) => scope === wanted) ?? choices[0] ?? [];
  const query = useScoped(id, chosen === 'latest' ? `turn ${turns[0]?.id}` : chosen, changes);
  const shown = query.data;
  const files = shown?.files ?? [];
  const total = (count: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[count], 0);
  const operation = worktree?.status?.operation;
  const isStale = query.isPlaceholderData;
  // The status and the diff arrive apart, so an empty diff may be from before a merge began.
  const isCounted = shown && (files.length > 0 || shown.scope === 'turn' || !(operation || isStale));
  const facts = [
    plural(files.length, 'file'),
    shown?.scope === 'branch' && plural(changes.commits.length, 'commit'),
    shown?.scope === 'branch' && changes.uncommitted > 0 && `${changes.uncommitted} uncommitted`,
  ];
  const discardAll = {
    label: 'Discard all',
    icon: Undo2,
    run: () => discard(id, shown?.fingerprint ?? '', { paths: ['.'] }).finally(reload),
  };
  const history = { label: 'Discards and undos…', icon: History, run: () => openHistory(id) };
  return (
    <>
      <div className="review-bar">
        <BareSelect label="Scope" value={chosen} choices={choices} onChange={(scope) => setScope(id, scope)} />
        <span className="review-facts muted">
          <span className="truncate">{isCounted && facts.filter(Boolean).join(' · ')}</span>
          <LineCounts added={total('added')} removed={total('removed')} />
        </span>
        <span className="review-tools">
          {!isPhone && <LayoutSwitch />}
          <MenuButton
            label="More for these changes"
            actions={() => [...(shown?.scope === 'uncommitted' && files.length > 0 ? [discardAll] : []), history]}
          />
        </span>
      </div>
      <WhenLoaded query={query} loadingText={READING}>
        {(each) => (
          <Files key={chosen} session={session} shown={each} reload={reload}>
            <Remarks shown={each} changes={changes} operation={operation} isStale={isStale} />
          </Files>
        )}
      </WhenLoaded>
      <Steps {...props} shown={shown} isOpen={chosen === 'latest' && Boolean(turns[0]?.isOpen)} />
    </>
  );
}

export default function ChangesPanel({ session, wantsFocus }: PanelProps): ReactElement {
  const sheet = useRef<HTMLDivElement>(null);
  const query = useChanges(session.id);
  const isRead = !query.isPending;
  useEffect(() => {
    if (!wantsFocus || !isRead) return;
    (sheet.current?.querySelector<HTMLElement>('.review-diffs') ?? sheet.current)?.focus();
    clearFocusRequest();
  }, [wantsFocus, isRead]);
  return (
    <div ref={sheet} className="sheet changes" tabIndex={-1}>
      <WhenLoaded query={query} loadingText={READING}>
        {(changes) => <Review session={session} changes={changes} reload={() => void query.refetch()} />}
      </WhenLoaded>
    </div>
  );
}
