import type { ReactElement } from 'react';
import type { Suggestions } from '../../../shared/features/approvals/offer';
import { describeMatch } from '../../../shared/features/approvals/rule';
import { plural, revealInvisible } from '../../../shared/lib/text';
import type { Slots } from '../../app';
import { cockpit, onEvents, useCommand } from '../../data';
import { displayPath } from '../../entities';
import { Button, confirmChoice, Section, Visible, WhenLoaded } from '../../ui';
import { offerCovered } from './CoveredDialog';
import { MatchWarning } from './MatchField';
import './rules.css';

type Suggestion = Suggestions['suggestions'][number];

async function confirmSuggestion({ root, matches, count }: Suggestion, host?: string): Promise<void> {
  let covered: Parameters<typeof offerCovered>[0] = [];
  await confirmChoice(
    'Always allow this?',
    `For every agent in ${revealInvisible(displayPath(root, host))}. It would have saved you ${plural(count, 'click')}.`,
    {
      label: `Save ${plural(matches.length, 'rule')}`,
      run: async () => ({ covered } = await cockpit.at(host).call('rule.save', { cwd: root, matches })),
    },
    <ul className="options drafts">
      {matches.map((match, index) => (
        <li key={index} className="option">
          <span>
            <code>
              <Visible text={describeMatch(match)} />
            </code>
            <MatchWarning match={match} />
          </span>
        </li>
      ))}
    </ul>,
  );
  return offerCovered(covered);
}

export function SuggestedRules({ host, reopen }: Slots['history.charts']): ReactElement {
  const query = useCommand('rule.suggest', {}, { host, staleAfter: onEvents('rule.saved', 'rule.removed') });
  return (
    <Section title="Rules that would have saved clicks">
      <WhenLoaded query={query} loadingText="Looking through the history…">
        {({ suggestions }) =>
          suggestions.length === 0 ? (
            <p className="muted">Once you have allowed the same thing twice, a rule for it shows here.</p>
          ) : (
            <ul className="suggested">
              {suggestions.map((suggestion, index) => {
                const { root, matches, count } = suggestion;
                const text = revealInvisible(matches.map(describeMatch).join('  +  '));
                return (
                  <li key={index}>
                    <span
                      title={`${text}\nin ${displayPath(root, host)}`}
                      style={{ backgroundSize: `${(100 * count) / (suggestions[0]?.count ?? count)}% 100%` }}
                    >
                      <code className="truncate">{text}</code>
                      <span className="muted">{plural(count, 'click')}</span>
                    </span>
                    <Button look="quiet" run={() => confirmSuggestion(suggestion, host).then(reopen)}>
                      Add…
                    </Button>
                  </li>
                );
              })}
            </ul>
          )
        }
      </WhenLoaded>
    </Section>
  );
}
