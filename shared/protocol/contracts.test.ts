import { expect, test } from 'vitest';
import { fieldsOf } from '../contract/fields';
import { CONTRACTS } from '../features';
import { commands } from './commands';
import { gather } from './contracts';
import { COMMON_ERRORS } from './errors';
import { isLocalEvent } from './events';

test('two features cannot declare one name', () => {
  expect(() => gather([{ send: 1 }, undefined, { send: 2 }])).toThrow('Two features declare send');
});

test('every error code is declared once', () => {
  expect(() => gather([COMMON_ERRORS, ...CONTRACTS.map((contract) => contract.errors)])).not.toThrow();
});

test('an input that looks like an id is declared as one, or it would escape routing and scope', () => {
  const looksLikeId =
    /^(id|parent|coordinator|dependencies|(session|turn|task|workspace|job|run|schedule|operation)(Ids?)?)$/;
  // Calls between cockpits carry the other side's own ids, and are never routed.
  const undeclared = Object.entries(commands)
    .filter(([name]) => !/^(relay|hook)\./.test(name))
    .flatMap(([name, { input }]) =>
      fieldsOf(input).flatMap(([field, { names }]) => (looksLikeId.test(field) && !names ? `${name} ${field}` : [])),
    );
  expect(undeclared).toEqual([]);
});

test('a command that opens a view names one that closes it', () => {
  const closers = Object.values(commands).flatMap(({ stream }) => (typeof stream === 'object' ? stream.closedBy : []));
  expect(new Set(closers.map((name) => commands[name]?.stream))).toEqual(new Set(['close']));
});

test('only events about settings are local', () => {
  const types = ['preferences.saved', 'phone.changed', 'task.removed', 'job.changed'];
  expect(types.filter((type) => isLocalEvent({ type }))).toEqual(['preferences.saved', 'phone.changed']);
});
