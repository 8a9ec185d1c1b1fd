import type { ReactElement } from 'react';
import { standingOf, type PullRequest } from '../../../shared/features/pull-requests/model';
import { ToneIcon } from '../../ui';

/** Its number and how it stands. Where room is short, the words are only its label. */
export function Badge({ pull, short }: { pull: PullRequest; short?: boolean }): ReactElement {
  const { tone, word } = standingOf(pull);
  const label = `Pull request #${pull.number}: ${word}`;
  return (
    <span className="pull-badge" role="img" aria-label={label} title={label}>
      <ToneIcon tone={tone} />#{pull.number}
      {!short && <span className="truncate">· {word}</span>}
    </span>
  );
}
