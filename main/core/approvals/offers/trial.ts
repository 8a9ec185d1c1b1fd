import type { Rule, RuleMatch } from '../../../../shared/features/approvals/rule';
import type { SessionRow } from '../../sessions/session-row';
import type { Workspaces } from '../../workspaces/workspaces';

/** The folder that a rule for a session's requests is for. */
export const rootOf = ({ cwd }: Pick<SessionRow, 'cwd'>, workspaces: Workspaces): string =>
  workspaces.containing(cwd)?.path ?? cwd;

/** Rules that are never saved, to see what they would allow. */
export const trialRules = (matches: RuleMatch[], root: string): Rule[] =>
  matches.map((match, index) => ({
    id: `trial-${index}`,
    decision: 'allow',
    agents: [],
    roots: [root],
    match,
    sessionId: null,
    expiresAt: null,
    createdAt: 0,
  }));
