import * as z from 'zod';
import type { Contract } from '../contract/feature';
import { Origin } from '../contract/origin';
import { CONTRACTS } from '../features';
import type { PartOf } from './contracts';

type Schema = PartOf<'events'>[number];

/** A `saved` event carries the whole record, so applying one twice is harmless. */
export const CockpitEvent = z.discriminatedUnion(
  'type',
  CONTRACTS.flatMap(({ events }: Contract) => events ?? []) as [Schema, ...Schema[]],
);
export type CockpitEvent = z.infer<typeof CockpitEvent>;

export const isLocalEvent = ({ type }: CockpitEvent): boolean =>
  CockpitEvent.options.some((each) => each.meta()?.local && each.shape.type.safeParse(type).success);

export const LoggedEvent = z.object({
  seq: z.number(),
  at: z.number(),
  origin: Origin,
  event: CockpitEvent,
});
export type LoggedEvent = z.infer<typeof LoggedEvent>;
