import type { Approval } from '../../../../shared/features/approvals/model';
import type { OfferedSet, Offers } from '../../../../shared/features/approvals/offer';
import type { offerCommands, Saved } from '../../../../shared/features/approvals/offers';
import type { Rule, RuleMatch } from '../../../../shared/features/approvals/rule';
import type { ParsedInputOf } from '../../../../shared/protocol/commands';
import { CockpitError } from '../../../../shared/protocol/errors';
import type { HandlersFor } from '../../../foundation/api/handlers';
import { fingerprintOf } from '../../../foundation/crypto/secrets';
import { canonicalFolder } from '../../../foundation/files/canonical-folder';
import { isProven, toApproval, type ApprovalRow } from '../approval-row';
import { readingLinksOnce } from '../reach';
import type { RuleContext } from '../rules/context';
import { checkMatch } from '../rules/match-input';
import { newRule, saveRules, scopeFrom } from '../rules/save';
import { draftFor } from './draft';
import { importedSet } from './import';
import { starterSet } from './starter';
import { suggestRules } from './suggest';

export function offerHandlers(context: RuleContext): HandlersFor<typeof offerCommands> {
  const { rules, approvalStore, sessions, agents } = context;

  /** As for a new request, a rule counts only where the asker's identity is verified. */
  async function isCovered({ state, setAside, detail, cwd, sessionId, binding }: ApprovalRow): Promise<boolean> {
    const session = sessions.find(sessionId);
    if (state !== 'pending' || setAside || !session) return false;
    if ((await rules.judge(rules.asked(detail, cwd, sessionId))).decision !== 'allow') return false;
    const { identity, evidence: checks } = await session.verify();
    return isProven({ evidence: { identity, checks }, binding });
  }

  async function withCovered(saved: Rule[]): Promise<Saved> {
    const covered: Approval[] = [];
    // The rules are saved by now, so a failure to look must not read as a failure to save.
    for (const row of approvalStore.unsettled())
      if (await isCovered(row).catch(() => false)) covered.push(toApproval(row));
    return { rules: saved, covered };
  }

  async function save({ matches, cwd, agent, session, ...allowing }: ParsedInputOf<'rule.save'>): Promise<Saved> {
    const scope = await scopeFrom({ cwd: [cwd], agent, session }, context);
    const checked = await Promise.all(matches.map((match) => checkMatch(match, scope.roots)));
    const made = checked.map((match) => newRule(scope, match, 'allow'));
    return withCovered(await saveRules(made, allowing, context));
  }

  async function offersFor(set: OfferedSet, cwd: string | undefined): Promise<Offers> {
    if (cwd === undefined) throw new CockpitError('INVALID_INPUT', 'Name the folder with --cwd.');
    const root = context.workspaces.originOf(await canonicalFolder(cwd));
    const found = await (set === 'starter' ? starterSet(root) : importedSet(root, agents));
    const known = new Set(
      rules
        .list()
        .filter(({ agents, sessionId, expiresAt }) => agents.length === 0 && sessionId === null && expiresAt === null)
        .filter(({ decision, roots }) => decision === 'allow' && roots.includes(root))
        .map(({ match }) => JSON.stringify(match)),
    );
    const isNew = (match: RuleMatch): boolean => known.size < known.add(JSON.stringify(match)).size;
    const offers = found.offers.filter(({ match }) => isNew(match));
    return { ...found, set, root, offers, fingerprint: fingerprintOf(set, root, offers) };
  }

  return {
    'rule.save': save,
    'rule.draft': ({ id }) => draftFor(approvalStore.get(id), context),
    'rule.always': async ({ id, fingerprint, for: reach, widen }) => {
      const row = approvalStore.get(id);
      const draft = await draftFor(row, context);
      // One that no longer waits is refused further on, with what became of it.
      if (draft.fingerprint !== null && draft.fingerprint !== fingerprint)
        throw new CockpitError(
          'FINGERPRINT_MISMATCH',
          `Nothing was saved or allowed, since that is not the fingerprint of the draft as it is now. Read it with: wheelhouse rule draft ${id}`,
        );
      return save({
        matches: draft.matches.map((match, index) => (widen && draft.wider[index]) || match),
        cwd: draft.root,
        agent: reach === 'agent' ? [draft.agent] : [],
        session: reach === 'session' ? row.sessionId : undefined,
        request: id,
        fingerprint: row.fingerprint,
      });
    },
    'rule.starter': ({ cwd }) => offersFor('starter', cwd),
    'rule.import': ({ cwd }) => offersFor('import', cwd),
    'rule.accept': async ({ set, cwd, fingerprint, with: added, without }) => {
      const { root, offers, fingerprint: current } = await offersFor(set, cwd);
      if (current !== fingerprint)
        throw new CockpitError(
          'FINGERPRINT_MISMATCH',
          `Nothing was saved, since the list has changed. Read it again with: wheelhouse rule ${set}`,
        );
      const unknown = [...added, ...without].find((number) => number > offers.length);
      if (unknown) throw new CockpitError('INVALID_INPUT', `The list has no number ${unknown}.`);
      const chosen = offers.filter(({ ticked }, at) => (ticked || added.includes(at + 1)) && !without.includes(at + 1));
      if (chosen.length === 0) throw new CockpitError('INVALID_INPUT', 'No rule is ticked. Choose one with --with N.');
      const scope = await scopeFrom({ cwd: [root], agent: [] }, context);
      const made = chosen.flatMap(({ match, exceptions }) => [
        ...exceptions.map((exception) => newRule(scope, exception, 'ask')),
        newRule(scope, match, 'allow'),
      ]);
      return withCovered(await saveRules(made, {}, context));
    },
    'rule.suggest': () => readingLinksOnce(() => suggestRules(context)),
  };
}
