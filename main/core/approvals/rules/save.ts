import { randomUUID } from 'node:crypto';
import type { Rule, RuleMatch } from '../../../../shared/features/approvals/rule';
import { isRunning } from '../../../../shared/features/sessions/model';
import type { ParsedInputOf } from '../../../../shared/protocol/commands';
import { CockpitError } from '../../../../shared/protocol/errors';
import { nameOf } from '../../../agents/registry';
import { ALLOW } from '../../../agents/requests';
import { canonicalFolder } from '../../../foundation/files/canonical-folder';
import type { RuleContext } from './context';

type Input = ParsedInputOf<'rule.add'>;
/** Where, for whom and how long a rule holds. */
type RuleScope = Omit<Rule, 'id' | 'decision' | 'match'>;

export async function scopeFrom(
  input: Pick<Input, 'cwd' | 'agent' | 'session' | 'minutes'>,
  { agents, sessionStore, clock }: RuleContext,
): Promise<RuleScope> {
  const roots = await Promise.all(input.cwd.map(canonicalFolder));
  const names = await Promise.all(input.agent.map(async (name) => nameOf(await agents.choose(name))));
  const session = input.session === undefined ? null : sessionStore.select(input.session);
  if (session && !isRunning(session)) throw new CockpitError('SESSION_ENDED', 'That session has ended.');
  const now = clock.now();
  return {
    agents: [...new Set(names)],
    roots: [...new Set(roots)],
    sessionId: session?.id ?? null,
    expiresAt: input.minutes ? now + Math.round(input.minutes * 60_000) : null,
    createdAt: now,
  };
}

export const newRule = (scope: RuleScope, match: RuleMatch, decision: Rule['decision']): Rule => ({
  id: randomUUID(),
  decision,
  match,
  ...scope,
});

/** Saves rules, and allows the request if one is named, in one transaction. */
export async function saveRules(
  made: Rule[],
  { request, fingerprint }: Pick<Input, 'request' | 'fingerprint'>,
  { rules, approvals, events, workspaces }: RuleContext,
): Promise<Rule[]> {
  if ((request === undefined) !== (fingerprint === undefined))
    throw new CockpitError('INVALID_INPUT', 'Give --request and --fingerprint together.');
  // A rule that is there already is not saved again, so two may come out as one.
  const saved = new Map<string, Rule>();
  function save(): void {
    for (const rule of made.map((each) => rules.add(each))) saved.set(rule.id, rule);
  }
  if (request && fingerprint) await approvals.decide(request, fingerprint, ALLOW, save);
  else events.commit(save);
  for (const root of new Set(made.flatMap(({ roots }) => roots)))
    if (!workspaces.containing(root)) await workspaces.add(root);
  return [...saved.values()];
}
