import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { SessionSelector } from '../../contract/fields';
import { Usage } from './model';
import { showUsage } from './print';

const usageCommands = {
  usage: defineCommand({
    summary: 'Show the tokens that agents used, for each day and each session.',
    input: z.strictObject({
      days: z.int().min(1).max(366).default(14).describe('How many days, up to today'),
      session: SessionSelector.optional(),
    }),
    output: Usage,
    cli: { print: showUsage },
  }),
};

export const usageContract = defineContract({
  commands: usageCommands,
});
