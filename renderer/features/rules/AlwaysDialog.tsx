import { Pencil } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Approval } from '../../../shared/features/approvals/model';
import type { Draft } from '../../../shared/features/approvals/offer';
import type { Saved } from '../../../shared/features/approvals/offers';
import { describeMatch, type RuleMatch } from '../../../shared/features/approvals/rule';
import { textOfMatch } from '../../../shared/features/approvals/rule-input';
import { revealInvisible } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, openForm, useFetched, useFields } from '../../data';
import { agentLabel, displayPath, RequestDetail, withHost } from '../../entities';
import { Button, ErrorText, FormDialog, IconButton, Section, Switch, Visible } from '../../ui';
import { offerCovered } from './CoveredDialog';
import { inputFor, KINDS, MatchField, MatchWarning, type TypedMatch } from './MatchField';
import { useHasSettled } from './use-has-settled';
import './rules.css';

const isKind = (kind: string): kind is RuleMatch['kind'] => Object.hasOwn(KINDS, kind);

interface Props {
  request: Approval;
  draft: Draft;
  onSaved: (saved: Saved) => void;
}

function AlwaysDialog({ request, draft, onSaved }: Props): ReactElement {
  const { host } = request;
  const [widened, setWidened] = useState<Record<number, boolean>>({});
  const [isForAgent, setForAgent] = useState(false);
  // A draft is being edited once its kind is set.
  const [edits, edit] = useFields(
    Object.fromEntries(draft.matches.flatMap((_match, at) => [`kind${at}`, `text${at}`]).map((name) => [name, ''])),
  );
  const rows = draft.matches.map((narrow, at) => {
    const [kind = '', text = ''] = [edits[`kind${at}`], edits[`text${at}`]];
    const wide = draft.wider[at];
    return { wide, match: (widened[at] && wide) || narrow, typed: isKind(kind) ? { kind, text } : null };
  });
  const change = (at: number, { kind, text }: TypedMatch): void => edit({ [`kind${at}`]: kind, [`text${at}`]: text });

  const isEdited = rows.some(({ typed }) => typed);
  const read = async (typed: TypedMatch): Promise<RuleMatch> =>
    (await cockpit.at(host).call('rule.preview', { ...inputFor(typed), cwd: draft.root, last: 0 })).match;
  const edited = useFetched(
    ['edited rules', rows, draft.root, host],
    () => Promise.all(rows.map(async ({ match, typed }) => (typed ? read(typed) : match))),
    { enabled: isEdited },
  );
  // Until the answer comes, the query holds the one for the text before.
  const current = edited.isPlaceholderData ? undefined : edited.data;
  const matches = isEdited ? current : rows.map(({ match }) => match);
  const disabled = !useHasSettled() || !matches;

  const save = (scope: { session: string } | { agent: string[] }) => async (): Promise<void> => {
    const rules = { matches: matches ?? [], cwd: draft.root, ...scope };
    onSaved(await cockpit.call('rule.save', { ...rules, request: request.id, fingerprint: request.fingerprint }));
  };

  return (
    <FormDialog
      title={withHost('Always allow this', request)}
      focusesSubmit={!isEdited}
      submit={{
        label: 'For this workspace',
        disabled,
        run: save({ agent: isForAgent ? [draft.agent] : [] }),
      }}
      alternative={{ label: 'For this session', disabled, run: save({ session: request.sessionId }) }}
    >
      <div className="asked" role="group" aria-label="The request" tabIndex={0}>
        <RequestDetail approval={request} />
      </div>
      <Section title={`Allow it now, and from now on in ${revealInvisible(displayPath(draft.root, host))}`}>
        <ul className="options drafts">
          {rows.map(({ match, wide, typed }, at) => (
            <li key={at} className="option">
              <span>
                {typed ? (
                  <MatchField {...typed} autoFocus onChange={(changes) => change(at, { ...typed, ...changes })} />
                ) : (
                  <>
                    <code>
                      <Visible text={describeMatch(match)} />
                    </code>
                    {'argv' in match && <small>{KINDS[match.kind].label}</small>}
                  </>
                )}
                <MatchWarning match={typed ? edited.data?.[at] : match} />
              </span>
              {wide && !typed && (
                <Button run={() => setWidened({ ...widened, [at]: !widened[at] })}>
                  {widened[at] ? 'Narrow' : 'Widen'}
                </Button>
              )}
              {!typed && (
                <IconButton
                  label="Edit"
                  icon={Pencil}
                  run={() => change(at, { kind: match.kind, text: textOfMatch(match) })}
                />
              )}
            </li>
          ))}
        </ul>
        {isEdited && edited.error && <ErrorText>{toFailure(edited.error).message}</ErrorText>}
      </Section>
      <Switch label={`Only for ${agentLabel(draft.agent)}`} on={isForAgent} onChange={setForAgent} />
    </FormDialog>
  );
}

/** Fails with the reason when no rule could allow that request. */
export async function allowAlways(request: Approval): Promise<void> {
  const draft = await cockpit.call('rule.draft', { id: request.id });
  let covered: Approval[] = [];
  await openForm(<AlwaysDialog request={request} draft={draft} onSaved={(saved) => ({ covered } = saved)} />, {
    owner: request.sessionId,
    name: `rules of draft ${draft.fingerprint}`,
  });
  return offerCovered(covered);
}
