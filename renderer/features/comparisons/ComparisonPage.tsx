import { Columns3 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { figuresOf, type Result } from '../../../shared/features/comparisons/model';
import { stateOf } from '../../../shared/features/sessions/state';
import { oneLine, revealDisguises } from '../../../shared/lib/text';
import { showSession } from '../../app';
import { onEvents, useCommand, useReplica } from '../../data';
import { StateIcon } from '../../entities';
import { FileDiffs } from '../../entities/files/FileDiffs';
import { Button, EmptyState, Foldable, Markdown, WhenLoaded } from '../../ui';
import { confirmKeep } from './KeepDialog';

const WHILE_WORKING_MS = 5_000;

function Column({ result: given }: { result: Result }): ReactElement {
  const session = useReplica(({ sessions }) => sessions[given.session.id]) ?? given.session;
  const result = { ...given, session };
  const { id, activity, failure } = session;
  const { kind, word } = stateOf(session);
  const changes = useCommand(
    'changes.show',
    { session: id },
    {
      refetchInterval: activity === 'working' && WHILE_WORKING_MS,
      staleAfter: (event) =>
        (event.type === 'turn.saved' && event.turn.sessionId === id) ||
        (event.type === 'worktree.saved' && event.worktree.id === session.worktree?.id),
    },
  );
  const { reply } = result;
  return (
    <section className="candidate" aria-label={result.label}>
      <header className="bar">
        <StateIcon session={session} />
        <h3 className="truncate">{result.label}</h3>
        <span className="muted">
          <span className={`state-${kind}`}>{word}</span>
        </span>
        <div className="inline-form push-right">
          <Button look="quiet" run={() => showSession(id)}>
            Open
          </Button>
          <Button run={() => confirmKeep(result)}>Keep…</Button>
        </div>
      </header>
      <dl className="candidate-figures">
        {Object.entries(figuresOf(result)).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <div className="scrolls" tabIndex={0}>
        <div className="candidate-reply">
          {failure && <p className="error">{revealDisguises(oneLine(failure.text, 500))}</p>}
          {reply ? (
            <Foldable lineCount={1}>{() => <Markdown text={reply} />}</Foldable>
          ) : (
            <p className="muted">No reply yet.</p>
          )}
        </div>
        <WhenLoaded query={changes} loadingText="Reading the changes…">
          {({ files }) =>
            files.length > 0 ? <FileDiffs files={files} sessionId={id} /> : <p className="muted">No changes.</p>
          }
        </WhenLoaded>
      </div>
    </section>
  );
}

function Columns({ session }: { session: SessionId }): ReactElement {
  const staleAfter = onEvents(
    'turn.saved',
    'worktree.saved',
    'candidate.added',
    'candidate.removed',
    'session.removed',
  );
  const query = useCommand('compare.show', { session }, { staleAfter });
  const prompt = revealDisguises(oneLine(query.data?.prompt ?? '', 2_000));
  return (
    <section className="sheet comparison" aria-label="Comparison">
      <header className="bar">
        <h2>Compare</h2>
        <span className="muted truncate" title={prompt}>
          {prompt}
        </span>
      </header>
      <WhenLoaded query={query}>
        {({ results }) => (
          <div className="candidates">
            {results.map((result) => (
              <Column key={result.session.id} result={result} />
            ))}
          </div>
        )}
      </WhenLoaded>
    </section>
  );
}

export default function ComparisonPage({ comparisonId }: { comparisonId: string }): ReactElement {
  const session = useReplica(
    ({ candidates }) => Object.values(candidates).find((each) => each.comparisonId === comparisonId)?.id,
  );
  return session ? (
    <Columns session={session} />
  ) : (
    <EmptyState icon={Columns3} title="This comparison is over">
      <p>What was kept is in the rail.</p>
    </EmptyState>
  );
}
