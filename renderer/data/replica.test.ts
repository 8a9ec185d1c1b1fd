import { expect, test } from 'vitest';
import { addSessions, applyEvent, setOnStage, useReplica } from './replica';

const archived = (id, lastActivityAt = 0) => ({ id, title: id, process: 'exited', archivedAt: 1, lastActivityAt });
const save = (session) => useReplica.setState((state) => applyEvent(state, { type: 'session.saved', session }));

test('the page forgets old archived sessions, but none that a panel or a view shows', () => {
  setOnStage(['shown']);
  addSessions([archived('listed')]);
  for (const id of ['shown', 'forgotten']) save(archived(id));
  const recent = Array.from({ length: 100 }, (_each, n) => archived(`recent ${n}`, n + 1));
  recent.forEach(save);
  expect(Object.keys(useReplica.getState().sessions)).toEqual(['listed', 'shown', ...recent.map(({ id }) => id)]);
});
