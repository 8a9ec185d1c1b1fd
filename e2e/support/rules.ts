import type { Asked } from '../../main/core/approvals/rules/acts';
import { judge } from '../../main/core/approvals/rules/judge';
import type { RequestDetail } from '../../shared/features/approvals/model';
import type { Rule, RuleMatch } from '../../shared/features/approvals/rule';

export const run = (command: string, options = {}): RequestDetail => ({
  kind: 'command',
  command,
  description: null,
  options,
});

export const prefixes = (...lines: string[]): RuleMatch[] =>
  lines.map((line) => ({ kind: 'prefix', argv: line.split(' ') }));

export const lines = (text: string) => text.trim().split(/\s*\n\s*/);

/** The judge for one root, with no cockpit around it. A bare match stands for a rule that allows. */
export function judgeIn(root: string, usual: Partial<Asked> = {}) {
  let count = 0;
  const rule = (match: RuleMatch, fields: Partial<Rule> = {}): Rule => ({
    ...{ id: `r${++count}`, decision: 'allow', agents: [], roots: [root] },
    ...{ sessionId: null, expiresAt: null, createdAt: 0, match, ...fields },
  });
  const judged = (rules: (Rule | RuleMatch)[], detail: RequestDetail | string, fields: Partial<Asked> = {}) =>
    judge(
      rules.map((each) => ('kind' in each ? rule(each) : each)),
      {
        detail: typeof detail === 'string' ? run(detail) : detail,
        ...{ cwd: root, root, agent: 'claude', sessionId: 's', settingsFolders: [], environment: {} },
        ...usual,
        ...fields,
      },
      1_000,
    );
  const allows = async (...args: Parameters<typeof judged>) => (await judged(...args)).decision === 'allow';
  /** Those of the commands that the rules allow. */
  async function allowed(rules: (Rule | RuleMatch)[], commands: string[], fields: Partial<Asked> = {}) {
    const decisions = await Promise.all(commands.map((command) => allows(rules, command, fields)));
    return commands.filter((_command, index) => decisions[index]);
  }
  return { rule, judged, allows, allowed };
}
