import { isDeepStrictEqual } from 'node:util';
import type { Adapter } from './adapter';

type Fields = Record<string, unknown>;
const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

export function valueAt(value: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce((within, name) => (isObject(within) && Object.hasOwn(within, name) ? within[name] : undefined), value);
}

/** A copy with one field set. */
export function withValueAt(fields: unknown, path: string, value: unknown): Fields {
  const [name = '', ...rest] = path.split('.');
  return {
    ...(isObject(fields) && fields),
    [name]: rest.length > 0 ? withValueAt(valueAt(fields, name), rest.join('.'), value) : value,
  };
}

/** The receipt in a reply, if it is for this very operation and input. Otherwise, why not. */
export function receiptIn(
  reply: unknown,
  adapter: Pick<Adapter, 'key' | 'receipt' | 'matches'>,
  id: string,
  input: Fields,
): Fields | string {
  const receipt = adapter.receipt === undefined ? reply : valueAt(reply, adapter.receipt);
  const key = valueAt(receipt, adapter.key.receipt);
  if (!isObject(receipt) || key === undefined) return 'The reply holds no receipt';
  if (key !== id) return 'The receipt is for another operation';
  const [differing] =
    Object.entries(adapter.matches).find(
      ([field, source]) =>
        valueAt(input, source) === undefined || !isDeepStrictEqual(valueAt(receipt, field), valueAt(input, source)),
    ) ?? [];
  return differing === undefined ? receipt : `The receipt’s ${differing} is not what was asked for`;
}
