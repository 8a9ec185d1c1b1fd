import type { Contract } from '../contract/feature';
import type { CONTRACTS } from '../features';

type Contracts = (typeof CONTRACTS)[number];

/** One part of the contracts that have it, as a union. */
export type PartOf<Part extends keyof Contract, Each = Contracts> =
  Each extends Record<Part, infer Value> ? Value : never;

/** A union of objects as one object. */
export type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** Puts together what each contract names. Two that use one name are a bug. */
export function gather<Value>(parts: (Record<string, Value> | undefined)[]): Record<string, Value> {
  const all: Record<string, Value> = {};
  for (const [name, value] of parts.flatMap((part) => Object.entries(part ?? {}))) {
    if (Object.hasOwn(all, name)) throw new Error(`Two features declare ${name}`);
    all[name] = value;
  }
  return all;
}
