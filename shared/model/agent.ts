import { z } from 'zod';

/** The mode that every agent takes to mean "ask me before acting". */
export const ASK_MODE = 'ask';

export const Agent = z.object({
  name: z.string(),
  label: z.string(),
  description: z.string(),
  /** Where the program was found, or null when it is not on the login shell's PATH. */
  program: z.string().nullable(),
  installHint: z.string().nullable(),
  /** The agent's own mode names and their labels. Empty when it never asks for permission. */
  modes: z.record(z.string(), z.string()),
});
export type Agent = z.infer<typeof Agent>;
