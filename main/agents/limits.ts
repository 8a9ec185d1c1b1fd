// What a session may do at most. Its agent runs `wheelhouse guard` as a hook, which needs no running cockpit.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { MCP_SERVER_NAME } from './mcp-server';

export const Limits = z.object({
  /** The only tools that it may call; null for all. */
  tools: z.array(z.string()).nullable(),
  /** How often it may ask its model, with its subagents. */
  maxTurns: z.number().nullable(),
});
export type Limits = z.infer<typeof Limits>;

export const limitsIn = ({ tools, maxTurns }: Limits): Limits | undefined =>
  tools === null && maxTurns === null ? undefined : { tools, maxTurns };

export const GUARD_VARIABLE = 'WHEELHOUSE_GUARD';

export const GuardSettings = Limits.extend({
  /** Tools that the list allows under other names. */
  alsoAllowed: z.array(z.string()).default([]),
  /** For an agent that reads files through its shell: the commands that are known only to read are allowed. */
  readsByShell: z.boolean().default(false),
  turnCount: z.string().optional(),
});
export type GuardSettings = z.infer<typeof GuardSettings>;

export const guardVariable = (settings: z.input<typeof GuardSettings>): Record<string, string> => ({
  [GUARD_VARIABLE]: JSON.stringify(settings),
});

export const isMcpTool = (name: string): boolean => name.startsWith('mcp__');

export const isOurTool = (name: string): boolean => isMcpTool(name) && name.split('__')[1] === MCP_SERVER_NAME;
export const namesOtherServer = (tools: string[]): boolean => tools.some((name) => isMcpTool(name) && !isOurTool(name));

/** `mcp__server` stands for all of that server's tools. */
export const isListed = (tools: string[], tool: string): boolean =>
  tools.some(
    (name) => name === tool || (isMcpTool(name) && name.split('__').length === 2 && tool.startsWith(`${name}__`)),
  );

type Mark = 'turn' | 'reached' | 'lifted';

/** The file in which a session's turns are counted. Hooks run side by side, so it is only ever appended to. */
export class TurnCount {
  constructor(private readonly path: string) {}

  add(mark: Mark): void {
    appendFileSync(this.path, `${mark}\n`, { mode: 0o600 });
  }

  count(mark: Mark): number {
    const lines = existsSync(this.path) ? readFileSync(this.path, 'utf8').split('\n') : [];
    return lines.filter((line) => line === mark).length;
  }
}
