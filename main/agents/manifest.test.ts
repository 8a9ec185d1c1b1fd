import { expect, test } from 'vitest';
import { describeIssues, IN_PLAIN_WORDS } from '../../shared/protocol/issues';
import { Manifest } from './manifest';

test('a mistyped identity source is refused with the ones that there are', () => {
  const { error } = Manifest.safeParse(
    { name: 'mine', launch: ['mine'], identity: { source: 'Hooks' } },
    IN_PLAIN_WORDS,
  );
  expect(error && describeIssues(error)).toEqual([
    'identity.source: must be one of: linux-flock-owner, hooks, arguments',
  ]);
});
