import { Check, Hand, Trash2, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeMatch, type Rule } from '../../../shared/features/approvals/rule';
import { plural, revealDisguises, revealInvisible } from '../../../shared/lib/text';
import { currentWorkspaceId, menu } from '../../app';
import { cockpit, onEvents, useCommand, useReplica, type Replica } from '../../data';
import { agentLabel, displayPath, onThisMachine, openUndo, withHost } from '../../entities';
import {
  Affected,
  attempt,
  Button,
  confirmChoice,
  dateAndTime,
  IconButton,
  InfoDialog,
  ListRow,
  openDialog,
  Switch,
} from '../../ui';
import { openOffers } from './OffersDialog';
import { PauseRules } from './PauseRules';
import { newRule } from './RuleDialog';
import './rules.css';

function describeScope({ agents: names, roots, sessionId, expiresAt, host }: Rule, { sessions }: Replica): string {
  const labels = names.map((name) => agentLabel(name));
  const parts = [
    withHost(roots.map((root) => displayPath(root, host)).join(', '), { host }),
    sessionId ? `Only in “${sessions[sessionId]?.title}”` : labels.join(', ') || 'Every agent',
    expiresAt && `Until ${dateAndTime(expiresAt)}`,
  ];
  return revealDisguises(parts.filter(Boolean).join(' · '));
}

async function confirmRemove(rules: Rule[], scope: string): Promise<void> {
  const texts = rules.map(({ match, decision }) => (decision === 'ask' ? 'Ask about: ' : '') + describeMatch(match));
  // Exceptions go last, so that nothing is allowed meanwhile that they held back.
  const inOrder = rules.toSorted((a, b) => a.decision.localeCompare(b.decision));
  async function run(): Promise<void> {
    for (const { id } of inOrder) await cockpit.call('rule.remove', { id });
  }
  await confirmChoice(
    rules.length === 1 ? 'Remove this rule?' : `Remove ${plural(rules.length, 'rule')}?`,
    scope,
    { label: 'Remove', danger: true, run },
    <Affected heading="No longer in force" items={texts.map(revealInvisible)} />,
  );
  return openRules();
}

function RuleRow({ rule, count, scope }: { rule: Rule; count: number; scope: string }): ReactElement {
  const [showAllowed] = menu('rule.allowed', rule);
  const text = revealInvisible(describeMatch(rule.match));
  return (
    <li aria-label={text}>
      {rule.decision === 'allow' ? <Check /> : <Hand />}
      <code>{text}</code>
      {rule.decision === 'ask' && <span className="muted">Always asks</span>}
      {count > 0 && (
        <>
          <Button look="quiet" run={() => showAllowed?.run()}>
            {count} allowed
          </Button>
          <IconButton label="Undo its changes…" icon={Undo2} run={() => openUndo({ kind: 'rule', id: rule.id })} />
        </>
      )}
      <IconButton label="Remove…" icon={Trash2} run={() => confirmRemove([rule], scope)} />
    </li>
  );
}

/** The rules that hold in one place. The exceptions come first, and then the rules that have allowed the most. */
function RuleGroup({ scope, rules }: { scope: string; rules: Rule[] }): ReactElement {
  const host = rules[0]?.host;
  const { data = [] } = useCommand('rule.counts', {}, { host, staleAfter: onEvents('session.removed') });
  const counts = new Map(data.map(({ id, allowed }) => [id, allowed]));
  const countOf = ({ id }: Rule): number => counts.get(id) ?? 0;
  return (
    <section aria-label={scope}>
      <header>
        <h3>{scope}</h3>
        {rules.length > 2 && (
          <Button look="quiet" run={() => confirmRemove(rules, scope)}>
            Remove all {rules.length}…
          </Button>
        )}
      </header>
      <ul>
        {rules
          .toSorted((a, b) => b.decision.localeCompare(a.decision) || countOf(b) - countOf(a))
          .map((rule) => (
            <RuleRow key={rule.id} rule={rule} count={countOf(rule)} scope={scope} />
          ))}
      </ul>
    </section>
  );
}

function RulesDialog(): ReactElement {
  const replica = useReplica();
  const groups = new Map<string, Rule[]>();
  for (const rule of Object.values(replica.rules)) {
    const scope = describeScope(rule, replica);
    groups.set(scope, [...(groups.get(scope) ?? []), rule]);
  }
  const workspace = replica.workspaces[currentWorkspaceId() ?? ''] ?? Object.values(replica.workspaces)[0];
  return (
    <InfoDialog title="Rules">
      <p className="muted">
        A rule answers for you while an agent’s identity is verified. A chain or pipe passes when every part does. Any
        other request comes to you, and its card says why.
      </p>
      {groups.size > 0 && (
        <div className="options rule-list">
          {[...groups].map(([scope, rules]) => (
            <RuleGroup key={scope} scope={scope} rules={rules} />
          ))}
        </div>
      )}
      <ul className="options">
        {workspace && (
          <>
            <ListRow
              title="Starter set"
              detail="Commands that only read, and the project’s tests and builds."
              actions={{ 'Choose…': () => attempt(() => openOffers('starter', workspace).then(openRules)) }}
            />
            <ListRow
              title="Your allow lists"
              detail="What you already allow in Claude Code and Codex."
              actions={{ 'Import…': () => attempt(() => openOffers('import', workspace).then(openRules)) }}
            />
          </>
        )}
        <ListRow
          title="New rule"
          detail="Or press Always on a card."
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
