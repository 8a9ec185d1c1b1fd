import { useCallback, type ReactElement } from 'react';
import type { SearchHit } from '../../../shared/features/search/feature';
import type { Turn } from '../../../shared/features/turns/model';
import { revealDisguises } from '../../../shared/lib/text';
import { clearFocusRequest, findIn, showSession, useStage } from '../../app';
import { addSessions, cockpit } from '../../data';
import { openRequest } from '../../entities';
import { InfoDialog, openDialog } from '../../ui';
import { Marked } from './Marked';

function FoundTurn({ turn, hit, query }: { turn: Turn; hit: SearchHit; query: string }): ReactElement {
  const scrollToMatch = useCallback(
    (part: HTMLElement | null) => part?.querySelector('.match')?.scrollIntoView({ block: 'center' }),
    [],
  );
  const parts = [
    { kind: 'prompt', heading: `Prompt, ${new Date(turn.createdAt).toLocaleString()}`, text: turn.text },
    { kind: 'reply', heading: 'Reply', text: turn.result?.message },
  ];
  return (
    <InfoDialog title={revealDisguises(hit.sessionTitle)} wide>
      {parts.map(
        ({ kind, heading, text }) =>
          text && (
            <section key={kind} className="field" ref={kind === hit.kind ? scrollToMatch : undefined}>
              <span>{heading}</span>
              <p className="found-text">
                <Marked text={text} query={query} />
              </p>
            </section>
          ),
      )}
    </InfoDialog>
  );
}

/** Shows the session, and in it the line, the turn or the request that was found. */
export async function jumpTo(hit: SearchHit, query: string): Promise<void> {
  const { kind, sessionId, id, snippet } = hit;
  addSessions([await cockpit.call('session.show', { session: sessionId })]);
  if (hit.place) {
    showSession(sessionId, 'conversation');
    clearFocusRequest();
    return findIn(useStage.getState().layout.focused, query, hit.place);
  }
  showSession(sessionId, kind === 'terminal' ? 'terminal' : undefined);
  if (kind === 'approval') return openRequest(id);
  if (kind === 'prompt' || kind === 'reply')
    return openDialog(<FoundTurn turn={await cockpit.call('turn.show', { turn: id })} hit={hit} query={query} />);
  if (kind !== 'terminal') return;
  clearFocusRequest();
  findIn(sessionId, snippet.replace(/^…|…$/g, ''));
}
