import { table } from '../../contract/print';
import { oneLine, paragraphs } from '../../lib/text';
import type { Usage, Use } from './model';

const COUNTS = ['TURNS', 'INPUT', 'CACHED', 'OUTPUT'];

const counts = ({ turns, input, cached, output }: Use): string[] =>
  [turns, input, cached, output].map((count) => count.toLocaleString('en'));

export function showUsage({ total, days, sessions }: Usage): string {
  if (total.turns === 0) return 'No agent recorded any tokens in that time.';
  const used = days.filter(({ turns }) => turns > 0);
  return paragraphs(
    table([['DAY', ...COUNTS], ...used.map((day) => [day.date, ...counts(day)]), ['Total', ...counts(total)]]),
    table([
      ['SESSION', 'AGENT', ...COUNTS],
      ...sessions.map((each) => [oneLine(each.title, 40), each.agent, ...counts(each)]),
    ]),
  );
}
