import type { RuleId } from '../../../../shared/contract/ids';
import {
  asCommandLine,
  describeMatch,
  type Judgement,
  type Rule,
  type RuleMatch,
} from '../../../../shared/features/approvals/rule';
import { oneLine } from '../../../../shared/lib/text';
import { isWithin } from '../../../foundation/files/files';
import { realLocation } from '../reach';
import { actsOf, type Act, type Asked } from './acts';
import { matchFor, tidyDrafts } from './draft';
import { catches, covers, destinationsIn, unnamedRisk } from './matching';
import { protectedReason, Scope } from './scope';

/** What keeps an act from being allowed, and the rule that would change that, if one can. */
interface Gap {
  reason: string;
  draft: RuleMatch | null;
}

interface Coverage {
  rules: Rule[];
  gaps: Gap[];
}

const joined = (all: Coverage[]): Coverage => ({
  rules: [...new Set(all.flatMap(({ rules }) => rules))],
  gaps: all.flatMap(({ gaps }) => gaps),
});
const blocked = (reason: string): Coverage => ({ rules: [], gaps: [{ reason, draft: null }] });

/** Finds the rules that allow each act of one request. */
class Coverer {
  readonly #scopes = new Map<string, Promise<Scope>>();

  constructor(
    private readonly rules: Rule[],
    private readonly asked: Asked,
    private readonly cwd: string,
  ) {}

  /** `unmatched` is what to say if no rule is about it. */
  async cover(act: Act, unmatched: string): Promise<Coverage> {
    let nearest: Coverage | undefined;
    let risk: string | null = null;
    for (const rule of this.rules) {
      for (const root of rule.roots.filter((each) => isWithin(each, act.cwd))) {
        if (!(await covers(rule.match, act, root))) continue;
        const unnamed = unnamedRisk(rule.match, act);
        risk ??= unnamed;
        if (unnamed) continue;
        const reach = await this.#reach(act, rule.match.kind === 'read' ? rule.match.folder : root);
        const coverage = joined([{ rules: [rule], gaps: [] }, reach]);
        if (coverage.gaps.length === 0) return coverage;
        nearest ??= coverage;
      }
    }
    if (nearest) return nearest;
    const { root, settingsFolders } = this.asked;
    if (!isWithin(root, act.cwd)) return blocked(`It would run in ${oneLine(act.cwd, 200)}, outside ${root}`);
    const gap = { reason: risk ?? unmatched, draft: await matchFor(act, root, settingsFolders) };
    return joined([{ rules: [], gaps: [gap] }, ...(act.kind === 'read' ? [] : [await this.#reach(act, root)])]);
  }

  /** A `cd` or an input file needs no rule, so long as it stays in the workspace or in a root that the agent is in. */
  async coverPassage(act: Act): Promise<Coverage> {
    const roots = [this.asked.root, ...this.rules.flatMap((rule) => rule.roots)];
    const own = [...new Set(roots)].filter((root) => isWithin(root, this.cwd));
    const reaches = await Promise.all(own.map((root) => this.#reach(act, root)));
    return reaches.find(({ gaps }) => gaps.length === 0) ?? reaches[0] ?? blocked(`It is outside ${this.asked.root}`);
  }

  /** Checks an act's paths against a folder. What only reads may leave that, as far as rules for reads let it. */
  async #reach(act: Act, folder: string): Promise<Coverage> {
    if (!this.#scopes.has(folder)) this.#scopes.set(folder, Scope.of(folder, this.asked.settingsFolders));
    const scope = await this.#scopes.get(folder);
    const { cwd, kind } = act;
    const runs = kind === 'run' || kind === 'enter';
    const objections = await Promise.all(
      [...(runs ? [cwd] : []), ...act.paths].map(async (path) => scope?.objectionTo(path, cwd)),
    );
    const mayRead = kind === 'input' || (kind === 'run' && act.isReadOnly);
    const found: Coverage[] = kind === 'read' ? await this.#searchesSettings(act) : [];
    for (const { path, isOutside, reason } of objections.flatMap((each) => each ?? []))
      found.push(
        isOutside && mayRead ? await this.cover({ kind: 'read', cwd, paths: [path] }, reason) : blocked(reason),
      );
    return joined(found);
  }

  /** A search of a folder reads all that is below it. */
  async #searchesSettings(act: Act): Promise<Coverage[]> {
    const places = await Promise.all(this.asked.settingsFolders.map(realLocation));
    const destinations = await destinationsIn(act);
    return places
      .filter((place) => destinations.some((path) => isWithin(path, place)))
      .map((place) => blocked(protectedReason(place)));
  }
}

async function exceptionTo(acts: Act[], exceptions: Rule[], cwd: string): Promise<Rule | undefined> {
  for (const rule of exceptions) {
    for (const act of acts) {
      // An exception for a folder's files holds wherever the agent works.
      const holdsIn = (root: string): boolean =>
        ['edit', 'read'].includes(rule.match.kind) || isWithin(root, cwd) || isWithin(root, act.cwd);
      for (const root of rule.roots.filter(holdsIn)) if (await catches(rule.match, act, root)) return rule;
    }
  }
  return undefined;
}

function nameOf(act: Act): string {
  return 'argv' in act ? `“${oneLine(asCommandLine(act.argv), 60)}”` : `the edit to ${oneLine(act.paths[0] ?? '', 60)}`;
}

export const ask = (reason: string, ruleId: RuleId | null = null, drafts: RuleMatch[] = []): Judgement => ({
  ...{ decision: 'ask', reason: reason.endsWith('…') ? reason : `${reason}.` },
  ...{ ruleId, ruleIds: [], drafts },
});

/** What the rules make of a request. Whatever is in doubt goes to the operator. */
export async function judge(rules: Rule[], asked: Asked, now: number): Promise<Judgement> {
  const acts = await actsOf(asked);
  if (typeof acts === 'string') return ask(acts);
  const cwd = await realLocation(asked.cwd);
  const inForce = (wanted: Rule['decision']): Rule[] =>
    rules.filter(
      ({ decision, agents, sessionId, expiresAt }) =>
        decision === wanted &&
        (agents.length === 0 || agents.includes(asked.agent)) &&
        (sessionId === null || sessionId === asked.sessionId) &&
        (expiresAt === null || now < expiresAt),
    );
  const exception = await exceptionTo(acts, inForce('ask'), cwd);
  if (exception) return ask(`A rule asks about it: ${describeMatch(exception.match)}`, exception.id);

  const coverer = new Coverer(inForce('allow'), asked, cwd);
  // Only a rule answers a request, so a cd with nothing beside it needs one after all.
  const needsRule = ({ kind }: Act): boolean =>
    kind === 'enter' ? !acts.some((each) => each.kind === 'run') : kind !== 'input';
  const found: Coverage[] = [];
  for (const act of acts) {
    const unmatched = acts.length > 1 && act.kind !== 'read' ? `No rule matches ${nameOf(act)}` : 'No rule matches';
    found.push(await (needsRule(act) ? coverer.cover(act, unmatched) : coverer.coverPassage(act)));
  }
  const { rules: allowing, gaps } = joined(found);
  const hopeless = gaps.find(({ draft }) => !draft);
  if (hopeless) return ask(hopeless.reason);
  const [first] = allowing;
  if (gaps.length > 0 || !first)
    return ask(gaps[0]?.reason ?? 'No rule matches', null, tidyDrafts(gaps.flatMap(({ draft }) => draft ?? [])));
  const texts = allowing.map(({ match }) => describeMatch(match)).join('; ');
  return {
    ...{ decision: 'allow', reason: `${allowing.length > 1 ? 'Rules allow' : 'A rule allows'} it: ${texts}` },
    ...{ ruleId: first.id, ruleIds: allowing.map(({ id }) => id), drafts: [] },
  };
}
