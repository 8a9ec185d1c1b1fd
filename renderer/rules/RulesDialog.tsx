import { Check, Hand } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeMatch, type Rule } from '../../shared/features/approvals/rule';
import { revealInvisible } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { useCockpit, type Replica } from '../cockpit/store';
import { PauseRules } from '../hosts/PauseRules';
import { onThisMachine, withHost } from '../hosts/state';
import { InfoDialog, openDialog } from '../ui/Dialog';
import { ListRow } from '../ui/ListRow';
import { Switch } from '../ui/Switch';
import { attempt } from '../ui/Toasts';
import { confirmFirst } from '../ui/confirm';
import { displayPath } from '../ui/paths';
import { newRule } from './RuleDialog';

function termsOf(
  { decision, agents: names, roots, sessionId, expiresAt, host }: Rule,
  { agents, sessions }: Replica,
): string {
  const labels = names.map((name) => agents.find((agent) => agent.name === name)?.label ?? name);
  return [
    decision === 'allow' ? 'Allow' : 'Always ask',
    labels.join(', ') || 'Every agent',
    withHost(roots.map((root) => displayPath(root, host)).join(', '), { host }),
    sessionId && `Only in “${sessions[sessionId]?.title}”`,
    expiresAt && `Until ${new Date(expiresAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

const confirmRemove = (rule: Rule): Promise<void> =>
  confirmFirst(
    'Remove this rule?',
    <>
      <code>{revealInvisible(describeMatch(rule.match))}</code>
      <br />
      {termsOf(rule, useCockpit.getState())}
    </>,
    'Remove',
    () => cockpit.call('rule.remove', { id: rule.id }),
  );

function RulesDialog(): ReactElement {
  const replica = useCockpit();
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
            detail={termsOf(rule, replica)}
            actions={{ 'Remove…': () => void confirmRemove(rule).then(openRules) }}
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
