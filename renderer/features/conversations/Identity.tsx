import { Check, CircleHelp, ShieldAlert, ShieldCheck, ShieldQuestion, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Identity, Session, Verification } from '../../../shared/features/sessions/model';
import { cockpit, useFetched, useReplica } from '../../data';
import { InfoDialog, ListRow, openDialog, WhenLoaded } from '../../ui';
import './conversations.css';

export const IDENTITY_WORDS: Record<Identity['outcome'], string> = {
  verified: 'Verified',
  ambiguous: 'Ambiguous',
  unconfirmed: 'Unconfirmed',
  process_changed: 'Process changed',
  conflict: 'Conflict',
  unavailable: 'Cannot be verified',
};

function Findings({ session, found }: { session: string; found: Verification }): ReactElement {
  const { outcome, evidence, candidates, history } = found;
  return (
    <>
      <p className="muted">
        {outcome === 'verified'
          ? 'Wheelhouse has just proved which process and conversation this terminal holds. It does so again before it types anything.'
          : 'Until this is verified, Wheelhouse holds messages and presses no key here. You can still type in the terminal yourself.'}
      </p>
      <ul className="evidence" aria-label="Evidence">
        {evidence.map(({ holds, text }) => (
          <li key={text}>
            {holds === null ? (
              <CircleHelp className="muted" />
            ) : holds ? (
              <Check className="added" />
            ) : (
              <X className="removed" />
            )}
            <span>{text}</span>
          </li>
        ))}
      </ul>
      {candidates.length > 0 && (
        <ul className="options" aria-label="Candidates">
          {candidates.map(({ nativeId, title }) => (
            <ListRow
              key={nativeId}
              title={title ?? 'A conversation with no name yet'}
              detail={nativeId}
              actions={{
                'This is the one': () => cockpit.call('session.confirm', { session, conversation: nativeId }),
              }}
            />
          ))}
        </ul>
      )}
      {history.length > 0 && (
        <details>
          <summary>Conversations it has held ({history.length})</summary>
          <ul className="binding-history">
            {history.toReversed().map(({ nativeId, since, source, pid }) => (
              <li key={`${since} ${nativeId}`}>
                <code>{nativeId}</code>
                <span className="muted">
                  {new Date(since).toLocaleString()} · {source} · process {pid}
                </span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

function IdentityDialog({ session }: { session: string }): ReactElement {
  const outcome = useReplica((state) => state.sessions[session]?.identity.outcome ?? 'unavailable');
  const found = useFetched(['session.verify', session, outcome], () => cockpit.call('session.verify', { session }));
  return (
    <InfoDialog title={`Identity: ${IDENTITY_WORDS[outcome].toLowerCase()}`}>
      <WhenLoaded query={found} loadingText="Checking…">
        {(value) => <Findings session={session} found={value} />}
      </WhenLoaded>
    </InfoDialog>
  );
}

export const openIdentity = (session: string): Promise<void> => openDialog(<IdentityDialog session={session} />);

export function IdentityBadge({ session: { id, identity } }: { session: Session }): ReactElement {
  const { outcome, reason, candidates } = identity;
  const needsYou = candidates.length > 0 || outcome === 'conflict' || outcome === 'process_changed';
  const Icon = outcome === 'verified' ? ShieldCheck : needsYou ? ShieldAlert : ShieldQuestion;
  return (
    <button
      className="chip identity-badge"
      data-tone={needsYou ? 'attention' : outcome}
      title={reason ?? 'Show the evidence'}
      onClick={() => void openIdentity(id)}
    >
      <Icon />
      {IDENTITY_WORDS[outcome]}
    </button>
  );
}
