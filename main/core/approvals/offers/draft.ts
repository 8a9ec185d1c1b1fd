import type { Draft } from '../../../../shared/features/approvals/offer';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';
import { fingerprintOf } from '../../../foundation/crypto/secrets';
import type { ApprovalRow } from '../approval-row';
import type { RuleContext } from '../rules/context';
import { neverAllowed } from '../rules/match-input';
import { rootOf, trialRules } from './trial';
import { widerThan } from './widen';

/** The rules that a request still lacks. For one that the rules allow by now, all that it needs. */
export async function draftFor(row: ApprovalRow, context: RuleContext): Promise<Draft> {
  const { rules, sessionStore, workspaces, clock } = context;
  const session = sessionStore.select(row.sessionId);
  const root = rootOf(session, workspaces);
  const asked = rules.asked(row.detail, row.cwd, row.sessionId);
  let saved = rules.list();
  let judgement = await rules.judgeBy(saved, asked, clock.now());
  if (judgement.decision === 'allow') judgement = await rules.judgeBy((saved = []), asked, clock.now());
  const matches = judgement.drafts;
  const [match] = matches;
  if (!match) throw neverAllowed(judgement.reason.replace(/\.$/, ''));

  async function widen(narrow: RuleMatch, index: number): Promise<RuleMatch | null> {
    for (const wide of widerThan(narrow)) {
      const trial = [...saved, ...trialRules(matches.with(index, wide), root)];
      if ((await rules.judgeBy(trial, asked, clock.now())).decision === 'allow') return wide;
    }
    return null;
  }
  const draft = {
    id: row.id,
    root,
    agent: session.agent,
    match,
    matches,
    wider: await Promise.all(matches.map(widen)),
  };
  return { ...draft, fingerprint: row.state === 'pending' ? fingerprintOf(row.fingerprint, draft) : null };
}
