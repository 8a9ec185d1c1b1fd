import { table } from '../../contract/print';
import { listed, oneLine, paragraphs } from '../../lib/text';
import { stateOf } from '../sessions/state';
import { describeLosses } from '../worktrees/model';
import { figuresOf, type Comparison, type Keeping, type Result } from './model';

function rowOf(result: Result): string[] {
  const { session, label } = result;
  return [session.ref, label, stateOf(session).word, ...Object.values(figuresOf(result))];
}

export const showResults = ({ prompt, results }: Comparison): string =>
  `${oneLine(prompt, 100)}\n${table([['REF', 'AGENT', 'STATE', 'LINES', 'TIME', 'TOKENS', 'COST'], ...results.map(rowOf)])}`;

export const showComparison = (comparison: Comparison): string =>
  paragraphs(
    showResults(comparison),
    ...comparison.results.map(({ session, label, reply }) => reply && `── ${session.ref} ${label}\n${reply}`),
  );

export function showKeeping({ others, fingerprint }: Keeping): string {
  const isPlan = others.every(({ removed, problem }) => !removed && !problem);
  return paragraphs(
    ...others.map(({ branch, sessions, losses, removed, problem }) => {
      if (problem) return `${branch} is kept. ${problem}`;
      if (removed) return `${branch} was removed.`;
      const ending = sessions.length > 0 ? `, and its sessions stopped and archived: ${listed(sessions)}` : '';
      return `${branch} would be removed${ending}.\n${losses ? describeLosses(losses) : ''}`.trimEnd();
    }),
    isPlan && fingerprint && `To lose exactly that, add: --discard ${fingerprint}`,
  );
}
