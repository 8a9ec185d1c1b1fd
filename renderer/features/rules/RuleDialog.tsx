import type { ReactElement } from 'react';
import { hostOf } from '../../../shared/contract/ids';
import type { Approval } from '../../../shared/features/approvals/model';
import type { RuleMatch } from '../../../shared/features/approvals/rule';
import { textOfMatch, type RuleInput } from '../../../shared/features/approvals/rule-input';
import { plural } from '../../../shared/lib/text';
import type { OutputOf } from '../../../shared/protocol/commands';
import { currentWorkspaceId } from '../../app';
import { cockpit, openForm, useCommand, useFields, useReplica } from '../../data';
import { displayPath, outcomeOf, useAgents, withHost } from '../../entities';
import { FormDialog, Select, TimeAgo, WhenLoaded } from '../../ui';
import './rules.css';

const KINDS: [RuleMatch['kind'], string][] = [
  ['exact', 'Exactly this command'],
  ['prefix', 'Commands that start with this'],
  ['edit', 'Edits to these files'],
];
const LIFETIMES: [string, string][] = [
  ['', 'Until I remove it'],
  ['60', 'For an hour'],
  ['1440', 'For a day'],
  ['10080', 'For a week'],
];
const THIS_SESSION = 'session';

function Preview({ rule, host }: { rule: RuleInput; host?: string }): ReactElement {
  const preview = useCommand('rule.preview', rule, { host });
  return (
    <WhenLoaded query={preview} loadingText="Looking through the history…">
      {({ examined, matched, latest }) => (
        <>
          <p className="muted">
            It would have matched {matched} of the last {plural(examined, 'request')}.
          </p>
          <ul className="matches">
            {latest.map((approval) => {
              const { icon: Icon, tone, text } = outcomeOf(approval);
              return (
                <li key={approval.id} title={text}>
                  <Icon className={tone} aria-label={text} />
                  <code className="truncate">{approval.summary}</code>
                  <TimeAgo at={approval.createdAt} />
                </li>
              );
            })}
          </ul>
        </>
      )}
    </WhenLoaded>
  );
}

interface Props {
  draft?: OutputOf<'rule.draft'>;
  /** The request that the draft is from, if it still waits. */
  request?: Approval;
  /** The machine that is to keep the rule. */
  host?: string;
}

function RuleDialog({ draft, request, host }: Props): ReactElement {
  const { workspaces } = useReplica.getState();
  const agents = useAgents(host);
  const drafted = draft ? textOfMatch(draft.match) : '';
  const [form, change] = useFields({
    kind: draft?.match.kind ?? 'exact',
    text: drafted,
    cwd: draft?.root ?? workspaces[currentWorkspaceId() ?? '']?.path ?? '',
    agent: draft?.agent ?? '',
    lifetime: '',
    decision: 'allow',
  });

  const { kind, text, cwd, agent, lifetime, decision } = form;
  const roots = [
    ...new Set([cwd, ...Object.values(workspaces).flatMap((each) => (each.host === host ? each.path : []))]),
  ].filter(Boolean);
  const isComplete = text.trim() !== '' && cwd !== '';
  const rule: RuleInput = {
    ...(kind === 'exact' || kind === 'prefix' ? { argv: [text], prefix: kind === 'prefix' } : { [kind]: text }),
    cwd,
    agent: agent ? [agent] : [],
    ask: decision === 'ask',
    session: lifetime === THIS_SESSION ? request?.sessionId : undefined,
    minutes: Number(lifetime) || undefined,
  };

  const save = { label: 'Save rule', run: () => cockpit.at(host).call('rule.add', rule), disabled: !isComplete };
  // The dialog does not show the request, so Enter allows it only while the text is unedited.

  const isEdited = text !== drafted;
  const saveAndAllow = request && {
    ...save,
    label: 'Save and allow',
    run: () => cockpit.at(host).call('rule.add', { ...rule, request: request.id, fingerprint: request.fingerprint }),
  };

  return (
    <FormDialog
      title={withHost(draft ? 'Always allow this' : 'New rule', { host })}
      submit={saveAndAllow && !isEdited ? saveAndAllow : save}
      alternative={saveAndAllow && (isEdited ? saveAndAllow : save)}
    >
      <div className="field">
        <Select label="What" value={kind} choices={KINDS} onChange={(kind) => change({ kind })} />
        <textarea
          className="input command-editor"
          aria-label={kind === 'edit' ? 'Pattern' : 'Command'}
          placeholder={kind === 'edit' ? 'src/**/*.ts' : 'npm test'}
          rows={1}
          spellCheck={false}
          value={text}
          onChange={({ target }) => change({ text: target.value })}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        {kind === 'prefix' && decision === 'allow' && (
          <p className="card-note">Any arguments may follow, and many programs have one that runs other programs.</p>
        )}
        {request && isEdited && (
          <p className="card-note">
            The waiting request stays as it is: <code>{request.summary}</code>
          </p>
        )}
      </div>
      <div className="two-columns">
        <Select
          label="In"
          value={cwd}
          choices={roots.map((root) => [root, displayPath(root, host)])}
          onChange={(cwd) => change({ cwd })}
        />
        <Select
          label="For"
          value={agent}
          choices={[
            ['', 'Every agent'],
            ...agents.filter((each) => !each.needsProfile).map(({ name, label }): [string, string] => [name, label]),
          ]}
          onChange={(agent) => change({ agent })}
        />
        <Select
          label="How long"
          value={lifetime}
          choices={request ? LIFETIMES.toSpliced(1, 0, [THIS_SESSION, 'For this session only']) : LIFETIMES}
          onChange={(lifetime) => change({ lifetime })}
        />
        {!draft && (
          <Select
            label="Then"
            value={decision}
            choices={[
              ['allow', 'Allow it'],
              ['ask', 'Ask, despite other rules'],
            ]}
            onChange={(decision) => change({ decision })}
          />
        )}
      </div>
      <section className="field" aria-label="Past requests">
        {isComplete ? (
          <Preview rule={rule} host={host} />
        ) : (
          <p className="muted">{cwd ? 'Past requests that it matches show here.' : 'Add a workspace first.'}</p>
        )}
      </section>
    </FormDialog>
  );
}

export function newRule(): Promise<void> {
  const owner = currentWorkspaceId() ?? '';
  return openForm(<RuleDialog host={hostOf(owner)} />, { owner, name: 'new rule' });
}

/** Fails with the reason when no rule could allow that request. */
export async function draftRule(id: string): Promise<void> {
  const draft = await cockpit.call('rule.draft', { id });
  const request = await cockpit.call('approval.show', { id });
  const waits = request.state === 'pending';
  return openForm(<RuleDialog host={hostOf(id)} draft={draft} request={waits ? request : undefined} />, {
    owner: request.sessionId,
    name: `rule for ${id}${waits ? '' : ', settled'}`,
  });
}
