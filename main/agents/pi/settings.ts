import * as z from 'zod';

/** Carries `ExtensionSettings` to our extension, as JSON. */
export const SETTINGS_VARIABLE = 'WHEELHOUSE_PI';

export const ExtensionSettings = z.object({ launcher: z.string(), socket: z.string(), mode: z.string() });
export type ExtensionSettings = z.infer<typeof ExtensionSettings>;
