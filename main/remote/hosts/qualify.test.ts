import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { SessionSelector } from '../../../shared/contract/fields';
import { hostOf } from '../../../shared/lib/host-ids';
import { CockpitEvent } from '../../../shared/protocol/events';
import { HostRecords } from '../../../shared/protocol/replica';
import { qualify, unqualify } from './qualify';

const hostName = fc.stringMatching(/^\w[\w.@-]{0,8}$/);
const word = fc.oneof(fc.string({ maxLength: 4 }), fc.constantFrom('@1', 'T1', 'lab:@1', ':', 'stop', 'delete'));

/** Any value of a schema's shape. */
function anyOf(schema: z.core.$ZodType): fc.Arbitrary<unknown> {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return anyOf(schema.unwrap());
  if (schema instanceof z.ZodNullable) return fc.option(anyOf(schema.unwrap()));
  if (schema instanceof z.ZodArray) return fc.array(anyOf(schema.element), { maxLength: 2 });
  if (schema instanceof z.ZodUnion) return fc.oneof(...schema.options.map(anyOf));
  if (schema instanceof z.ZodEnum) return fc.constantFrom(...schema.options);
  if (schema instanceof z.ZodLiteral) return fc.constantFrom(...schema.values);
  if (schema instanceof z.ZodBoolean) return fc.boolean();
  if (schema instanceof z.ZodNumber) return fc.integer({ min: 1, max: 20 });
  if (schema instanceof z.ZodRecord) return fc.constant({});
  if (!(schema instanceof z.ZodObject)) return word;
  return fc.record(Object.fromEntries(Object.entries(schema.shape).map(([name, field]) => [name, anyOf(field)])));
}

function leaves(value: unknown, path = ''): [string, unknown][] {
  if (typeof value !== 'object' || value === null) return [[path, value]];
  return Object.entries(value).flatMap(([key, item]) => leaves(item, Array.isArray(value) ? path : `${path}.${key}`));
}

// By their names, and not by the schemas' marks, so that a field which lacks its mark is found.
const RECORD =
  '(workspace|session|approval|turn|rule|otherRule|task|worktree|outcome|run|pullRequest|alert|candidate|comparison)s?';
const NAMES_A_RECORD = new RegExp(
  `(^|\\.${RECORD})\\.(id|ref)$|\\.(${RECORD}|parent|coordinator|reviewer)Ids?$|\\.(dependencies|workers|inShell)$`,
);
const MAY_BE_ELSEWHERE = /\.(attempt\.sessionId|(origin|sender)\.sessionId|workers)$/;

test.each([
  ['records', HostRecords],
  ['events', CockpitEvent],
] as [string, z.ZodType][])('no id in a host’s %s can pass for ours, and no text is changed', (_name, schema) => {
  const parsed = anyOf(schema)
    .map((value) => schema.safeParse(value).data)
    .filter((value) => value !== undefined);
  fc.assert(
    fc.property(parsed, hostName, (value, host) => {
      const own = ([path]: [string, unknown]) => !/\.(actions\b|host$)/.test(path);
      const [given, made] = [leaves(value), leaves(qualify(schema, value, host))];
      const expected = given.filter(own).map(([path, item]) => {
        const isKept =
          item === null || !NAMES_A_RECORD.test(path) || (MAY_BE_ELSEWHERE.test(path) && hostOf(`${item}`));
        return [path, isKept ? item : `${host}:${item}`];
      });
      expect(made.filter(own)).toEqual(expected);
      for (const [path, item] of made) {
        if (new RegExp(`${RECORD}\\.host$`).test(path)) expect(item).toBe(host);
        if (path.includes('.actions.input.')) expect(hostOf(item as string)).toBe(host);
      }
    }),
    { numRuns: 300 },
  );
});

const Input = z.object({
  session: SessionSelector,
  dependencies: z.array(SessionSelector).optional(),
  text: z.string(),
});

test('an id goes back to its host as it came, and text that looks like one is left alone', () => {
  fc.assert(
    fc.property(hostName, word, word, (host, id, other) => {
      const text = `${host}:${id}`;
      expect(
        unqualify(Input, { session: text, dependencies: [`${host}:${other}`], text }, (name) => name === host),
      ).toEqual({
        input: { session: id, dependencies: [other], text },
        hosts: [host],
      });
      expect(unqualify(Input, { session: text }, () => false)).toEqual({
        input: { session: text },
        hosts: [undefined],
      });
    }),
  );
});
