import { relative, sep } from 'node:path';
import { minimatch } from 'minimatch';
import type { RuleId, SessionId } from '../../../../shared/contract/ids';
import type { RequestDetail } from '../../../../shared/features/approvals/model';
import { describeMatch, type Judgement, type Rule, type RuleMatch } from '../../../../shared/features/approvals/rule';
import { oneLine } from '../../../../shared/lib/text';
import { isWithin } from '../../../foundation/files/files';
import { readCommandLine } from '../command-line';
import { destinationsOf, realLocation } from '../reach';
import { risksOf } from '../risks';
import { Scope } from './scope';

/** Options that change neither what runs nor with which rights. */
const HARMLESS_OPTIONS = ['timeout'];

export interface Asked {
  detail: RequestDetail;
  cwd: string;
  agent: string;
  sessionId: SessionId | null;
  settingsFolders: string[];
}

/** What a request comes to, in the terms of rules. */
export type Act = { argv: string[] } | { paths: string[] };

/** A string says why no rule can cover it. */
export function actOf(detail: RequestDetail): Act | string {
  if (detail.kind === 'edit') {
    if (detail.files.length === 0) return 'It names no file';
    const removes = detail.files.some(({ change, movedTo }) => change === 'delete' || movedTo !== undefined);
    return removes ? 'It deletes or moves a file' : { paths: detail.files.map(({ path }) => path) };
  }
  if (detail.kind !== 'command') return 'Rules cover only commands and edits';
  const [option] =
    Object.entries(detail.options).find(([name, value]) => value && !HARMLESS_OPTIONS.includes(name)) ?? [];
  if (option) return `It also sets ${option}`;
  const { argv, obstacle } = readCommandLine(detail.command);
  return argv ? { argv } : `The command ${obstacle}`;
}

/** Why an act reaches beyond what any rule for that root may allow, or null. `cwd` is a real path. */
export async function objectionTo(act: Act, cwd: string, scope: Scope): Promise<string | null> {
  if ('argv' in act) return scope.objectionToCommand(act.argv, cwd);
  return (await Promise.all(act.paths.map((path) => scope.objectionTo(path, cwd)))).find(Boolean) ?? null;
}

/** A file that is reached by a link counts as the one that it leads to. */
export async function filesFrom(root: string, paths: string[], cwd: string): Promise<string[]> {
  const destinations = await Promise.all(paths.map((path) => destinationsOf(path, cwd)));
  return destinations.flat().map((path) => relative(root, path).replaceAll(sep, '/'));
}

async function matches({ match, decision }: Rule, act: Act, root: string, cwd: string): Promise<boolean> {
  if (match.kind !== 'edit')
    return (
      'argv' in act &&
      (decision === 'ask' && match.kind === 'prefix'
        ? hasInOrder(act.argv, match.argv)
        : matchesCommand(match, act.argv))
    );
  if ('argv' in act) return false;
  const files = await filesFrom(root, act.paths, cwd);
  const fits = (file: string): boolean =>
    minimatch(file, match.pattern, { dot: true, nonegate: true, nocomment: true });
  return decision === 'ask' ? files.some(fits) : files.every(fits);
}

function matchesCommand({ kind, argv: words }: Extract<RuleMatch, { argv: unknown }>, argv: string[]): boolean {
  return (kind === 'prefix' || argv.length === words.length) && words.every((word, index) => word === argv[index]);
}

/** An exception for `git push` also holds for `git -C . push`. */
function hasInOrder([program, ...args]: string[], [wanted, ...words]: string[]): boolean {
  const found = args.reduce((count, arg) => count + Number(arg === words[count]), 0);
  return program === wanted && found === words.length;
}

/** Past its own words, a prefix admits only what is known to neither discard work nor run another program. */
async function unnamedRisk(match: RuleMatch, act: Act, cwd: string): Promise<string | null> {
  if (match.kind !== 'prefix' || !('argv' in act)) return null;
  const risks = (await risksOf(act.argv, cwd)).filter(({ at }) => at >= match.argv.length);
  const { at, harm } = risks.find((risk) => risk.harm) ?? risks[0] ?? {};
  if (at === undefined) return null;
  const word = `“${oneLine(act.argv[at] ?? '', 60)}”`;
  return harm
    ? `${harm}, and the rule does not name ${word}`
    : `${word} is not known to be safe, and the rule does not name it`;
}

const ask = (reason: string, ruleId: RuleId | null = null): Judgement => ({
  decision: 'ask',
  reason: `${reason}.`,
  ruleId,
});

/** What the rules make of a request. Whatever is in doubt goes to the operator. */
export async function judge(rules: Rule[], asked: Asked, now: number): Promise<Judgement> {
  const act = actOf(asked.detail);
  if (typeof act === 'string') return ask(act);
  const cwd = await realLocation(asked.cwd);
  const inForce = rules.filter(
    ({ agents, sessionId, expiresAt }) =>
      (agents.length === 0 || agents.includes(asked.agent)) &&
      (sessionId === null || sessionId === asked.sessionId) &&
      (expiresAt === null || now < expiresAt),
  );

  let judgement = ask('No rule matches');
  for (const rule of inForce) {
    // An exception for a folder's files holds wherever the agent works.
    const guardsFiles = rule.decision === 'ask' && rule.match.kind === 'edit';
    for (const root of rule.roots.filter((each) => guardsFiles || isWithin(each, cwd))) {
      if (!(await matches(rule, act, root, cwd))) continue;
      const text = describeMatch(rule.match);
      if (rule.decision === 'ask') return ask(`A rule asks about it: ${text}`, rule.id);
      if (judgement.decision === 'allow') continue;
      const objection =
        (await objectionTo(act, cwd, await Scope.of(root, asked.settingsFolders))) ??
        (await unnamedRisk(rule.match, act, cwd));
      judgement = objection
        ? ask(objection)
        : { decision: 'allow', reason: `A rule allows it: ${text}`, ruleId: rule.id };
    }
  }
  return judgement;
}
