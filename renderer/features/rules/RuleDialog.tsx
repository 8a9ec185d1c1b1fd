import type { ReactElement } from 'react';
import type { RuleMatch } from '../../../shared/features/approvals/rule';
import type { RuleInput } from '../../../shared/features/approvals/rule-input';
import { hostOf } from '../../../shared/lib/host-ids';
import { plural } from '../../../shared/lib/text';
import { currentWorkspaceId } from '../../app';
import { cockpit, openForm, useCommand, useFields, useReplica } from '../../data';
import { displayPath, outcomeOf, useAgents, withHost } from '../../entities';
import { FormDialog, Select, TimeAgo, WhenLoaded } from '../../ui';
import { inputFor, MatchField, MatchWarning } from './MatchField';
import './rules.css';

const LIFETIMES: [string, string][] = [
  ['', 'Until I remove it'],
  ['60', 'For an hour'],
  ['1440', 'For a day'],
  ['10080', 'For a week'],
];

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

/** `host` is the machine that is to keep the rule. */
function RuleDialog({ host }: { host?: string }): ReactElement {
  const { workspaces } = useReplica.getState();
  const agents = useAgents(host);
  const paths = Object.values(workspaces).flatMap((each) => (each.host === host ? each.path : []));
  const [form, change] = useFields<
    Record<'text' | 'cwd' | 'agent' | 'lifetime' | 'decision', string> & { kind: RuleMatch['kind'] }
  >({
    kind: 'exact',
    text: '',
    cwd: workspaces[currentWorkspaceId() ?? '']?.path ?? paths[0] ?? '',
    agent: '',
    lifetime: '',
    decision: 'allow',
  });

  const { kind, text, cwd, agent, lifetime, decision } = form;
  const isComplete = text.trim() !== '' && cwd !== '';
  const rule: RuleInput = {
    ...inputFor(form),
    cwd,
    agent: agent ? [agent] : [],
    ask: decision === 'ask',
    minutes: Number(lifetime) || undefined,
  };
  // Apart from the preview, so that a warning does not wait for the history to be judged.
  const { data: read } = useCommand('rule.preview', { ...rule, last: 0 }, { host, enabled: isComplete });

  return (
    <FormDialog
      title={withHost('New rule', { host })}
      submit={{ label: 'Save rule', run: () => cockpit.at(host).call('rule.add', rule), disabled: !isComplete }}
    >
      <div className="field">
        <MatchField kind={kind} text={text} autoFocus onChange={change} />
        {isComplete && decision === 'allow' && <MatchWarning match={read?.match} />}
        {kind === 'prefix' && decision === 'allow' && (
          <p className="card-note">Any arguments may follow, and many programs have one that runs other programs.</p>
        )}
      </div>
      <div className="two-columns">
        <Select
          label="In"
          value={cwd}
          choices={[...new Set([cwd, ...paths])].filter(Boolean).map((root) => [root, displayPath(root, host)])}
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
        <Select label="How long" value={lifetime} choices={LIFETIMES} onChange={(lifetime) => change({ lifetime })} />
        <Select
          label="Then"
          value={decision}
          choices={[
            ['allow', 'Allow it'],
            ['ask', 'Ask, despite other rules'],
          ]}
          onChange={(decision) => change({ decision })}
        />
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
