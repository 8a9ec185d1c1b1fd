import type { RequestDetail } from '../../../../shared/features/approvals/model';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { minimatch, unescape } from 'minimatch';
import type { Suggestions } from '../../../../shared/features/approvals/offer';
import type { Rule, RuleMatch } from '../../../../shared/features/approvals/rule';
import { runsAnything } from '../../../../shared/features/approvals/runs-anything';
import { isWithin } from '../../../foundation/files/files';
import type { ApprovalRow } from '../approval-row';
import type { Filter } from '../history/history';
import { startsWith } from '../read-only';
import type { RuleContext } from '../rules/context';
import type { Asked } from '../rules/acts';
import { rootOf, trialRules } from './trial';
import { widerThan } from './widen';

const EXAMINED = 500;
const PAGE = 50;
const BATCH = 10;
const TRIED = 20;
const SHOWN = 5;
const MAX_MATCHES = 3;
const LEAST_COUNT = 2;

/** A past request, with the rules that it lacks today. */
interface Past {
  asked: Asked;
  root: string;
  drafts: RuleMatch[];
}

interface Candidate {
  root: string;
  matches: RuleMatch[];
}

/** Whether a match may take in a draft. It spares the judge most requests, and only the judge counts. */
function mayCover(match: RuleMatch, draft: RuleMatch): boolean {
  if ('argv' in match)
    return (
      'argv' in draft &&
      startsWith(draft.argv, match.argv) &&
      (match.kind === 'prefix' || draft.argv.length === match.argv.length)
    );
  if (match.kind === 'mcp' && draft.kind === 'mcp' && match.tool === '*') return match.server === draft.server;
  if (match.kind === 'read' && draft.kind === 'read') return isWithin(match.folder, draft.folder);
  if (match.kind === 'edit' && draft.kind === 'edit' && /[*{]/.test(match.pattern))
    return minimatch.braceExpand(draft.pattern).some((file) => minimatch(unescape(file), match.pattern, { dot: true }));
  return JSON.stringify(match) === JSON.stringify(draft);
}

const distinct = <Item>(items: Item[]): Item[] => [
  ...new Map(items.map((each) => [JSON.stringify(each), each])).values(),
];

/** Its own drafts, and those a step wider where that lets no more than the same kind of command run. */
function candidatesFrom({ root, drafts }: Past): Candidate[] {
  const widen = (draft: RuleMatch): RuleMatch => {
    const [wide] = draft.kind === 'mcp' ? [] : widerThan(draft);
    return wide && runsAnything(wide) === null ? wide : draft;
  };
  return [drafts, distinct(drafts.map(widen))]
    .filter((matches) => matches.length > 0 && matches.length <= MAX_MATCHES)
    .map((matches) => ({ root, matches }));
}

/** The judge mostly waits for the disk, so several run at once. Between batches, other work gets its turn. */
async function inBatches<Item, Result>(items: Item[], work: (item: Item) => Promise<Result[]>): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < items.length; at += BATCH) {
    results.push(...(await Promise.all(items.slice(at, at + BATCH).map(work))).flat());
    await letOthersRun();
  }
  return results;
}

/** No rule reads a diff, and hundreds of requests are held at once. */
const withoutDiffs = (detail?: RequestDetail): RequestDetail | undefined =>
  detail?.kind === 'edit' ? { ...detail, files: detail.files.map((file) => ({ ...file, diff: [] })) } : detail;

async function latest({ history }: RuleContext, filter: Omit<Filter, 'search'>): Promise<ApprovalRow[]> {
  const rows: ApprovalRow[] = [];
  for (let isMore = true; isMore && rows.length < EXAMINED; await letOthersRun()) {
    const page = history.latest(filter, PAGE, rows.at(-1)?.id);
    rows.push(...page);
    isMore = page.length === PAGE;
  }
  return rows;
}

/** The few rules that would have answered the most requests that the operator allowed, and none that they refused. */
export async function suggestRules(context: RuleContext): Promise<Suggestions> {
  const { rules, sessionStore, workspaces, clock } = context;
  const lasting = rules.list().filter(({ sessionId }) => sessionId === null);

  const places = new Map<string, Pick<Past, 'asked' | 'root'>>();
  const judgeAgain = (rows: ApprovalRow[], by: Rule[]): Promise<Past[]> =>
    inBatches(rows, async ({ id, detail: listed, abridgedAs, cwd, sessionId }) => {
      const isKnown = abridgedAs === null && places.has(sessionId);
      const detail = isKnown ? listed : withoutDiffs(context.approvalStore.find(id)?.detail);
      // Its session may have been deleted meanwhile.
      if (!detail) return [];
      const place = places.get(sessionId) ?? {
        asked: rules.asked(detail, cwd, sessionId),
        root: rootOf(sessionStore.select(sessionId), workspaces),
      };
      places.set(sessionId, place);
      const asked = { ...place.asked, detail, cwd };
      return [{ ...place, asked, drafts: (await rules.judgeBy(by, asked, clock.now())).drafts }];
    });

  const clicked = await latest(context, { outcome: 'allowed', by: 'operator' });
  // To edit a command is to refuse it as it was asked.
  const isEdited = ({ editedCommand }: ApprovalRow): boolean => editedCommand !== null;
  const refusedRows = [...(await latest(context, { outcome: 'denied' })), ...clicked.filter(isEdited)];
  const refused = (await judgeAgain(refusedRows, [])).flatMap(({ drafts }) => drafts);
  const asAsked = clicked.filter((row) => !isEdited(row));
  const allowed = (await judgeAgain(asAsked, lasting)).filter(({ drafts }) => drafts.length > 0);

  const likely: (Candidate & { reached: Past[] })[] = [];
  for (const { root, matches } of distinct(allowed.flatMap(candidatesFrom))) {
    const isCovered = (draft: RuleMatch): boolean => matches.some((match) => mayCover(match, draft));
    const reached = allowed.filter((each) => each.root === root && each.drafts.every(isCovered));
    if (reached.length >= LEAST_COUNT && !refused.some(isCovered)) likely.push({ root, matches, reached });
    await letOthersRun();
  }

  // Worth is clicks for each rule, so that a rare command does not ride along with a common one. Then narrowness.
  const width = ({ matches }: Candidate): number =>
    matches.reduce((sum, match) => sum + (/"prefix"|\*/.test(JSON.stringify(match)) ? 3 : 2), 0);
  const byWorth = (a: (typeof likely)[number], b: typeof a): number =>
    b.reached.length / b.matches.length - a.reached.length / a.matches.length || width(a) - width(b);
  const tried = likely.sort(byWorth).slice(0, TRIED);
  for (const candidate of tried) {
    const trial = [...lasting, ...trialRules(candidate.matches, candidate.root)];
    candidate.reached = await inBatches(candidate.reached, async (past) =>
      (await rules.judgeBy(trial, past.asked, clock.now())).decision === 'allow' ? [past] : [],
    );
  }

  const taken = new Set<Past>();
  const suggestions = tried.sort(byWorth).flatMap(({ root, matches, reached }) => {
    if (reached.filter((past) => !taken.has(past)).length < LEAST_COUNT) return [];
    for (const past of reached) taken.add(past);
    return { root, matches, count: reached.length };
  });
  return { examined: clicked.length, suggestions: suggestions.slice(0, SHOWN).sort((a, b) => b.count - a.count) };
}
