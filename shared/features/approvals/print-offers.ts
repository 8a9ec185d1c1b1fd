import { bulleted, table } from '../../contract/print';
import { oneLine, paragraphs, plural } from '../../lib/text';
import type { Approval } from './model';
import type { Draft, Offer, Offers, Suggestions } from './offer';
import { listRules } from './print';
import { asCommandLine, describeMatch, type Rule, type RuleMatch } from './rule';
import { flagsOf } from './rule-input';
import { runsAnything } from './runs-anything';

const ruleCommand = (...words: string[]): string => asCommandLine(['wheelhouse', 'rule', ...words]);

/** The text is a script: all but the command is a comment. */
function addLines(match: RuleMatch, ...flags: string[]): string[] {
  const warning = runsAnything(match);
  return [...(warning ? [`# ${warning}`] : []), ruleCommand('add', ...flags, ...flagsOf(match))];
}

export function showDraft({ id, root, agent, matches, wider, fingerprint }: Draft): string {
  const widened = wider.flatMap((match) =>
    match ? `#   ${oneLine(describeMatch(match), 200)}  ${runsAnything(match) ?? ''}`.trimEnd() : [],
  );
  const always = fingerprint && [
    '# To save that and allow the request (or --for agent, or --for workspace):',
    `#   ${ruleCommand('always', id, '--fingerprint', fingerprint, '--for', 'session')}`,
    ...(widened.length > 0 ? ['# With --widen, it saves the wider:', ...widened] : []),
  ];
  return [...matches.flatMap((match) => addLines(match, '--cwd', root, '--agent', agent)), ...(always || [])].join(
    '\n',
  );
}

export function showRules(rules: Rule[]): string {
  const warnings = rules.flatMap(({ decision, match }) => {
    const warning = decision === 'allow' && runsAnything(match);
    return warning ? `! ${describeMatch(match)}: ${warning}` : [];
  });
  return paragraphs(listRules(rules), warnings.join('\n'));
}

export function showSaved({ rules, covered }: { rules: Rule[]; covered: Approval[] }): string {
  const lines = covered.flatMap(({ id, fingerprint, summary }) => [
    `  ${summary}`,
    `    wheelhouse approval allow ${id} --fingerprint ${fingerprint}`,
  ]);
  return paragraphs(
    showRules(rules),
    covered.length > 0 && [`The rules now cover ${plural(covered.length, 'waiting request')}:`, ...lines].join('\n'),
  );
}

function offerRow({ match, exceptions, ticked }: Offer, index: number): string[] {
  const asks = exceptions.length > 0 && `Still asks about: ${exceptions.map(describeMatch).join('; ')}`;
  const remarks = [runsAnything(match), asks].filter(Boolean).join(' ');
  return [`  ${ticked ? '[x]' : '[ ]'}`, String(index + 1), describeMatch(match), remarks];
}

export function showOffers({ set, root, offers, notes, leftOut, fingerprint }: Offers): string {
  const groups = [...new Set(offers.map(({ source }) => source))].map((source) => {
    const rows = offers.flatMap((offer, index) => (offer.source === source ? [offerRow(offer, index)] : []));
    return [source, notes[source], table(rows)].filter(Boolean).join('\n');
  });
  return paragraphs(
    ...groups,
    bulleted(
      'Left out:',
      leftOut.map(({ entry, source, why }) => `${oneLine(entry, 100)} (${source}): ${why}`),
    ),
    offers.length === 0
      ? 'There is nothing to add.'
      : [
          'Nothing was saved. To save the ticked rules, for every agent (--with N and --without N change the ticks):',
          `  ${ruleCommand('accept', set, '--cwd', root, '--fingerprint', fingerprint)}`,
        ].join('\n'),
  );
}

export function showSuggestions({ examined, suggestions }: Suggestions): string {
  const among = `of the last ${plural(examined, 'request')} that you allowed`;
  if (suggestions.length === 0) return `No rule would have answered more than one ${among}.`;
  return paragraphs(
    ...suggestions.map(({ root, matches, count }) =>
      [`# Would have answered ${count} ${among}`, ...matches.flatMap((match) => addLines(match, '--cwd', root))].join(
        '\n',
      ),
    ),
  );
}
