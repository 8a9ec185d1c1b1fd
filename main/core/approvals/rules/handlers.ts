import { randomUUID } from 'node:crypto';
import type { Rule } from '../../../../shared/features/approvals/rule';
import type { ruleCommands } from '../../../../shared/features/approvals/rules';
import { isRunning } from '../../../../shared/features/sessions/model';
import type { ParsedInputOf } from '../../../../shared/protocol/commands';
import { CockpitError } from '../../../../shared/protocol/errors';
import { adapterOf, configHomeIn, nameOf, type AgentRegistry } from '../../../agents/registry';
import { ALLOW } from '../../../agents/requests';
import type { HandlersFor } from '../../../foundation/api/handlers';
import type { Clock } from '../../../foundation/clock/clock';
import type { PreferenceStore } from '../../preferences/preferences';
import type { SessionStore } from '../../sessions/session-store';
import { canonicalFolder } from '../../workspaces/folders';
import type { Workspaces } from '../../workspaces/workspaces';
import { toApproval, type ApprovalRow } from '../approval-row';
import type { ApprovalStore } from '../approval-store';
import type { Approvals } from '../approvals';
import type { History } from '../history/history';
import { matchFrom, neverAllowed } from './match-input';
import type { Rules } from './rules';

const PREVIEW_EXAMINES = 1_000;
const PREVIEW_SHOWS = 20;

interface Context {
  clock: Clock;
  rules: Rules;
  history: History;
  approvals: Approvals;
  approvalStore: ApprovalStore;
  sessionStore: SessionStore;
  agents: AgentRegistry;
  workspaces: Workspaces;
  preferences: PreferenceStore;
}

export function ruleHandlers(context: Context): HandlersFor<typeof ruleCommands> {
  const { rules, history, approvals, approvalStore, sessionStore, agents, workspaces, preferences } = context;

  async function ruleFrom(input: ParsedInputOf<'rule.add'>): Promise<Rule> {
    const roots = await Promise.all(input.cwd.map(canonicalFolder));
    const match = await matchFrom(input, roots);
    const names = await Promise.all(input.agent.map(async (name) => nameOf(await agents.choose(name))));
    const session = input.session === undefined ? null : sessionStore.select(input.session);
    if (session && !isRunning(session)) throw new CockpitError('SESSION_ENDED', 'That session has ended.');
    const now = context.clock.now();
    return {
      id: randomUUID(),
      decision: input.ask ? 'ask' : 'allow',
      agents: [...new Set(names)],
      roots: [...new Set(roots)],
      match,
      sessionId: session?.id ?? null,
      expiresAt: input.minutes ? now + Math.round(input.minutes * 60_000) : null,
      createdAt: now,
    };
  }

  return {
    'rule.list': () => rules.list(),
    'rule.remove': ({ id }) => rules.remove(id),
    'rule.pause': () => ({ paused: preferences.set({ rulesPaused: true }).rulesPaused }),
    'rule.resume': () => ({ paused: preferences.set({ rulesPaused: false }).rulesPaused }),
    'rule.add': async ({ request, fingerprint, ...input }) => {
      if ((request === undefined) !== (fingerprint === undefined))
        throw new CockpitError('INVALID_INPUT', 'Give --request and --fingerprint together.');
      let rule = await ruleFrom(input);
      const save = (): void => void (rule = rules.add(rule));
      if (request && fingerprint) await approvals.decide(request, fingerprint, ALLOW, save);
      else save();
      for (const root of rule.roots) if (!workspaces.containing(root)) await workspaces.add(root);
      return rule;
    },
    'rule.preview': async (input) => {
      const rule = await ruleFrom(input);
      const past = history.latest({}, PREVIEW_EXAMINES);
      const others = rules.list().filter(({ decision }) => decision === 'allow');
      const matched: ApprovalRow[] = [];
      for (const row of past) {
        const asked = rules.asked(row.detail, row.cwd, row.sessionId);
        // With the others, since it may be the last that a compound command lacks.
        const { ruleId, ruleIds } = await rules.judgeBy([rule, ...others], asked, rule.createdAt);
        if (ruleId === rule.id || ruleIds.includes(rule.id)) matched.push(row);
      }
      return {
        examined: past.length,
        matched: matched.length,
        latest: matched.slice(0, PREVIEW_SHOWS).map(toApproval),
      };
    },
    'rule.draft': async ({ id }) => {
      const { detail, cwd, sessionId } = approvalStore.get(id);
      const session = sessionStore.select(sessionId);
      const root = workspaces.containing(session.cwd)?.path ?? session.cwd;
      const asked = rules.asked(detail, cwd, sessionId);
      const judgement = await rules.judgeBy(rules.list(), asked, context.clock.now());
      const { drafts, reason } = judgement.decision === 'ask' ? judgement : await rules.judgeBy([], asked, 0);
      const [match] = drafts;
      if (!match) throw neverAllowed(reason.replace(/[.]$/, ''));
      return { root, agent: session.agent, match };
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
