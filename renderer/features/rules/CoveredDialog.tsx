import { useState, type ReactElement } from 'react';
import type { Approval } from '../../../shared/features/approvals/model';
import { CardDraft } from '../../../shared/features/drafts/model';
import { oneLine, plural, revealDisguises } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, getDraft, useReplica } from '../../data';
import { RequestDetail } from '../../entities';
import { FormDialog, openDialog, showToast, Switch } from '../../ui';
import { useHasSettled } from './use-has-settled';
import './rules.css';

/** Allows each request separately, so that one failure does not block the rest. */
function allowEach(requests: Approval[]): Promise<unknown> {
  return Promise.all(
    requests.map(({ id, fingerprint, summary }) =>
      cockpit
        .call('approval.allow', { id, fingerprint })
        .catch((error: unknown) => showToast('error', `${oneLine(summary, 60)}: ${toFailure(error).message}`)),
    ),
  );
}

function CoveredDialog({ requests }: { requests: Approval[] }): ReactElement {
  const sessions = useReplica((state) => state.sessions);
  const [spared, setSpared] = useState<Record<string, boolean>>({});
  const hasSettled = useHasSettled();
  const chosen = requests.filter(({ id }) => !spared[id]);
  return (
    <FormDialog
      title={`The rules now cover ${plural(requests.length, 'waiting request')}`}
      focusesSubmit
      cancelLabel="Leave waiting"
      submit={{
        label: `Allow ${chosen.length}`,
        disabled: !hasSettled || chosen.length === 0,
        run: () => allowEach(chosen),
      }}
    >
      <ul className="covered">
        {requests.map((request) => (
          <li key={request.id} className="asked">
            <Switch
              label={revealDisguises(sessions[request.sessionId]?.title ?? 'A session')}
              on={!spared[request.id]}
              onChange={(on) => setSpared({ ...spared, [request.id]: !on })}
            />
            <RequestDetail approval={request} />
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}

/** One that cannot be shown whole, as the rules judged it, is left to its card. */
async function whole(request: Approval): Promise<Approval[]> {
  if (!request.abridged) return [request];
  const record = await cockpit.call('approval.show', { id: request.id }).catch(() => null);
  return record?.fingerprint === request.fingerprint ? [record] : [];
}

/** Offers to allow the waiting requests that new rules cover, but for those with an edit or guidance on their card. */
export async function offerCovered(covered: Approval[]): Promise<void> {
  const untouched = covered.filter(({ id }) => {
    const { command = null, reason = null } = getDraft({ owner: id, name: 'answer' }, CardDraft) ?? {};
    return command === null && reason === null;
  });
  const requests = (await Promise.all(untouched.map(whole))).flat();
  if (requests.length > 0) await openDialog(<CoveredDialog requests={requests} />);
}
