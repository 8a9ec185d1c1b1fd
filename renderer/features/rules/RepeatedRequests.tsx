import type { ReactElement } from 'react';
import { duration } from '../../../shared/lib/text';
import type { Slots } from '../../app';
import { Button, Section, useWork } from '../../ui';
import { draftRule } from './RuleDialog';

export function RepeatedRequests({ statistics: { repeated }, reopen }: Slots['history.charts']): ReactElement {
  const { failure, run } = useWork();
  const most = repeated[0]?.count ?? 1;
  return (
    <Section title="Most repeated">
      {repeated.length === 0 && (
        <p className="muted">Requests that you get more than once show here, ready to become rules.</p>
      )}
      <ul className="repeated">
        {repeated.map(({ id, summary, count, waitedMs }) => (
          <li key={id}>
            <span
              title={`${summary}\nWaited ${duration(waitedMs)} in all`}
              style={{ backgroundSize: `${(100 * count) / most}% 100%` }}
            >
              <code className="truncate">{summary}</code>
              <span className="muted">{count}×</span>
            </span>
            <Button look="quiet" run={() => run(() => draftRule(id).then(reopen))}>
              Make a rule
            </Button>
          </li>
        ))}
      </ul>
      {failure}
    </Section>
  );
}
