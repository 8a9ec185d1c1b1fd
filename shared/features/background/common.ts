import * as z from 'zod';
import { OPERATOR_OR_AGENT, type Access } from '../../contract/command';
import { HistoryEntry } from './model';

/** An agent may call it too, for the records that it asked for. */
export const OWN = { callers: OPERATOR_OR_AGENT, scope: 'own' } satisfies Access;

export const newestFirst = (a: { createdAt: number }, b: { createdAt: number }): number => b.createdAt - a.createdAt;

export const word = (description: string): z.ZodString => z.string().trim().min(1).max(200).describe(description);
export const ActionId = word('Your own id for this action; repeating it does nothing twice');
export const Revision = z.int().min(1).describe('The revision that you saw');

export const Page = {
  after: z.int().min(0).default(0).describe('The cursor that the previous page gave'),
  limit: z.int().min(1).max(500).default(100).describe('How many at most'),
};
export const HistoryPage = z.object({ events: z.array(HistoryEntry), cursor: z.number() });
