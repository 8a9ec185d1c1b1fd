import type * as z from 'zod';
import type { Declared } from './command';

type EventSchema = z.ZodObject<{ type: z.ZodLiteral<string> | z.ZodEnum }>;
type ById<Item> = Record<string, Item>;
type Reducer<Item> = [type: unknown, reduce: (items: ById<Item>, event: never) => ById<Item>];

/** Records that a client gets in its snapshot, and keeps current from events. */
export interface Collection<Schema extends z.ZodType<{ id: string }> = z.ZodType<{ id: string }>> {
  item: Schema;
  reducers: [type: unknown, reduce: (items: never, event: never) => object][];
}

/** An event about a cockpit's own settings. One from a host is not passed on, since it would be taken for ours. */
export const localEvent = <Event extends EventSchema>(event: Event): Event => event.meta({ local: true });

/** What a feature adds to the protocol. */
export interface Contract {
  commands: Record<string, Declared>;
  /** The CLI's help for each first word of its commands. */
  groups?: Record<string, string>;
  events?: readonly EventSchema[];
  /** Each error code, with the sentence that explains it in the manual. */
  errors?: Record<string, string>;
  collections?: Record<string, Collection>;
}

export function defineContract<const Feature extends Contract>(contract: Feature): Feature {
  return contract;
}

type On<Item> = <Event extends EventSchema>(
  event: Event,
  reduce: (items: ById<Item>, event: z.output<Event>) => ById<Item>,
) => Reducer<Item>;

export function defineCollection<Schema extends z.ZodType<{ id: string }>>(
  item: Schema,
  reducers: (on: On<z.output<Schema>>) => Reducer<z.output<Schema>>[],
): Collection<Schema> {
  const on: On<z.output<Schema>> = ({ shape: { type } }, reduce) => ['value' in type && type.value, reduce];
  return { item, reducers: reducers(on) };
}

export const byId = <Item extends { id: string }>(items: Item[]): ById<Item> =>
  Object.fromEntries(items.map((item) => [item.id, item]));

export const withItem = <Item extends { id: string }>(items: ById<Item>, item: Item): ById<Item> => ({
  ...items,
  [item.id]: item,
});

export const without = <Item extends { id: string }>(items: ById<Item>, drop: (item: Item) => boolean): ById<Item> =>
  byId(Object.values(items).filter((item) => !drop(item)));
