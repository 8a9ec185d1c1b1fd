import type { Shortcuts } from '../../../shared/features/preferences/commands';
import { keyLabel } from '../../../shared/features/preferences/shortcuts';
import type { Usage, Use } from '../../../shared/features/usage/commands';
import { oneLine, paragraphs } from '../../../shared/lib/text';
import { platform } from '../../platform/platform';
import { list, table, type Presenters } from './output';

const listShortcuts = list<Shortcuts[number]>(
  ['ACTION', 'SHORTCUT', 'DOES'],
  ({ action, key, label }) => [action, key === null ? '' : keyLabel(key, platform.desktop.hasCommandKey), label],
  '',
);

const COUNTS = ['TURNS', 'INPUT', 'CACHED', 'OUTPUT'];
const counts = ({ turns, input, cached, output }: Use): string[] =>
  [turns, input, cached, output].map((count) => count.toLocaleString('en'));

function showUsage({ total, days, sessions }: Usage): string {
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

export const WINDOW_PRESENTERS: Presenters = {
  'shortcut.list': listShortcuts,
  'shortcut.set': listShortcuts,
  'shortcut.reset': listShortcuts,
  usage: showUsage,
  practice: ({ ref }) => `Started ${ref}. Its request will show in: wheelhouse approval list`,
};
