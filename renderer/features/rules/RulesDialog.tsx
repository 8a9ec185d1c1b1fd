import { Check, Hand } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeMatch, type Rule } from '../../../shared/features/approvals/rule';
import { revealInvisible } from '../../../shared/lib/text';
import { cockpit, useReplica, type Replica } from '../../data';
import { agentLabel, displayPath, onThisMachine, withHost, openUndo } from '../../entities';
import { attempt, confirmDanger, dateAndTime, InfoDialog, ListRow, openDialog, Switch } from '../../ui';
import { PauseRules } from './PauseRules';
import { newRule } from './RuleDialog';

function describeScope(
  { decision, agents: names, roots, sessionId, expiresAt, host }: Rule,
  { sessions }: Replica,
): string {
  const labels = names.map((name) => agentLabel(name));
  return [
    decision === 'allow' ? 'Allow' : 'Always ask',
    labels.join(', ') || 'Every agent',
    withHost(roots.map((root) => displayPath(root, host)).join(', '), { host }),
    sessionId && `Only in “${sessions[sessionId]?.title}”`,
    expiresAt && `Until ${dateAndTime(expiresAt)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

const confirmRemove = (rule: Rule): Promise<void> =>
  confirmDanger(
    'Remove this rule?',
    <>
      <code>{revealInvisible(describeMatch(rule.match))}</code>
      <br />
      {describeScope(rule, useReplica.getState())}
    </>,
    'Remove',
    () => cockpit.call('rule.remove', { id: rule.id }),
  );

function RulesDialog(): ReactElement {
  const replica = useReplica();
  return (
    <InfoDialog title="Rules">
      <p className="muted">
        A rule answers for you when an agent’s identity is verified. Chains, pipes, redirects, globs, paths outside its
        folder and agents’ settings always come to you.
      </p>
      <ul className="options rule-list">
        {Object.values(replica.rules).map((rule) => (
          <ListRow
            key={rule.id}
            icon={rule.decision === 'allow' ? Check : Hand}
            title={revealInvisible(describeMatch(rule.match))}
            detail={describeScope(rule, replica)}
            actions={{
              ...(rule.decision === 'allow' && { 'Undo its changes…': () => openUndo({ kind: 'rule', id: rule.id }) }),
              'Remove…': () => void confirmRemove(rule).then(openRules),
            }}
          />
        ))}
        <ListRow
          title="New rule"
          detail="Or choose “Always allow this” in a card’s menu."
          actions={{ 'Add…': () => void newRule().then(openRules) }}
        />
      </ul>
      <Switch
        label={onThisMachine('Pause all rules')}
        on={replica.preferences.rulesPaused}
        onChange={(paused) => attempt(() => cockpit.call(paused ? 'rule.pause' : 'rule.resume', {}))}
      />
      {Object.keys(replica.hosts).map((host) => (
        <PauseRules key={host} host={host} />
      ))}
    </InfoDialog>
  );
}

export const openRules = (): Promise<void> => openDialog(<RulesDialog />);
