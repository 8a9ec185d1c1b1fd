import * as z from 'zod';
import { textField } from '../../contract/fields';

export const LineComment = z.strictObject(
  {
    path: z.string().min(1).max(4096),
    line: z.int().min(1),
    removed: z.boolean().default(false).describe('The line is counted in the base'),
    quote: z.string().max(2_000).default(''),
    text: textField('The comment', 10_000),
  },
  { error: ({ input }) => (typeof input === 'string' ? 'must be written as FILE:LINE: TEXT' : undefined) },
);
export type LineComment = z.output<typeof LineComment>;

/** A comment that was sent. Its `line` follows the file's later changes. */
export const SentComment = z.object({
  id: z.string(),
  path: z.string(),
  line: z.number(),
  removed: z.boolean(),
  quote: z.string(),
  text: z.string(),
  /** Its line was changed since, or a removed line is back. */
  isChanged: z.boolean(),
  at: z.number(),
});
export type SentComment = z.infer<typeof SentComment>;

/** How a hunk of a file's uncommitted changes is named. They count from 1. */
export const hunkName = (path: string, number: number): string => `${path}:${number}`;
