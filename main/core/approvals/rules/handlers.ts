import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Rule } from '../../../../shared/features/approvals/rule';
import type { ruleCommands } from '../../../../shared/features/approvals/rules';
import type { ParsedInputOf } from '../../../../shared/protocol/commands';
import { adapterOf, configHomeIn, nameOf } from '../../../agents/registry';
import type { HandlersFor } from '../../../foundation/api/handlers';
import { canonicalFolder } from '../../../foundation/files/canonical-folder';
import { toApproval, type ApprovalRow } from '../approval-row';
import { readingLinksOnce } from '../reach';
import type { RuleContext } from './context';
import { matchFrom } from './match-input';
import { newRule, saveRules, scopeFrom } from './save';

const PREVIEW_SHOWS = 20;

export function ruleHandlers(context: RuleContext): HandlersFor<typeof ruleCommands> {
  const { rules, history, approvalStore, sessionStore, agents, preferences } = context;

  async function ruleFrom(input: ParsedInputOf<'rule.add'>): Promise<Rule> {
    const scope = await scopeFrom(input, context);
    return newRule(scope, await matchFrom(input, scope.roots), input.ask ? 'ask' : 'allow');
  }

  async function matchedBy(rule: Rule, past: ApprovalRow[]): Promise<ApprovalRow[]> {
    const others = rules.list().filter(({ decision }) => decision === 'allow');
    const matched: ApprovalRow[] = [];
    for (const row of past) {
      await letOthersRun();
      // Its session may have been deleted meanwhile.
      const whole = approvalStore.find(row.id);
      if (!whole) continue;
      const asked = rules.asked(whole.detail, row.cwd, row.sessionId);
      // With the others, since it may be the last that a compound command lacks.
      const { ruleId, ruleIds } = await rules.judgeBy([rule, ...others], asked, rule.createdAt);
      if (ruleId === rule.id || ruleIds.includes(rule.id)) matched.push(row);
    }
    return matched;
  }

  return {
    'rule.list': () => rules.list(),
    'rule.remove': ({ id }) => rules.remove(id),
    'rule.pause': () => ({ paused: preferences.set({ rulesPaused: true }).rulesPaused }),
    'rule.resume': () => ({ paused: preferences.set({ rulesPaused: false }).rulesPaused }),
    'rule.counts': () => {
      const counts = history.countsByRule();
      return rules.list().map(({ id, match }) => ({ id, match, allowed: counts.get(id) ?? 0 }));
    },
    'rule.add': async (input) => {
      const rule = await ruleFrom(input);
      const [saved = rule] = await saveRules([rule], input, context);
      return saved;
    },
    'rule.preview': async (input) => {
      const rule = await ruleFrom(input);
      const past = history.latest({}, input.last);
      const matched = await readingLinksOnce(() => matchedBy(rule, past));
      return {
        match: rule.match,
        examined: past.length,
        matched: matched.length,
        latest: matched.slice(0, PREVIEW_SHOWS).map(toApproval),
      };
    },
    'rule.test': async ({ commandLine, cwd, agent, session }) => {
      const choice = await agents.choose(agent);
      const folder = await canonicalFolder(cwd);
      const environment = agents.environmentFor(choice);
      return rules.judge({
        detail: { kind: 'command', command: commandLine, description: null, options: {} },
        ...{ cwd: folder, root: rules.rootOf(folder), environment },
        agent: nameOf(choice),
        sessionId: session === undefined ? null : sessionStore.select(session).id,
        settingsFolders: rules.settingsFolders(configHomeIn(adapterOf(choice), environment)),
      });
    },
  };
}
