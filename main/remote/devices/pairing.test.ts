import { expect, test } from 'vitest';
import { Pairing } from './pairing';

const device = { id: '1', name: 'Pixel', approvalsOnly: false };

test('a code works until five minutes have passed, and not from then on', () => {
  const pairing = new Pairing();
  expect(pairing.redeem(pairing.offer(device, 0).code, 299_999)).toEqual(device);
  const { code } = pairing.offer(device, 0);
  expect(() => pairing.redeem(code, 300_000)).toThrow('expired');
});
