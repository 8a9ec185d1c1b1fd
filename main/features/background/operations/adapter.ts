import * as z from 'zod';
import { AgentName } from '../../../../shared/features/agents/model';
import { digestOf } from '../../../foundation/crypto/canonical';
import { Argv } from '../../../foundation/files/definitions';

const Path = z
  .string()
  .regex(/^[\w$@-]+(\.[\w$@-]+)*$/, 'must be field names joined by dots')
  .max(200)
  .refine((path) => !path.split('.').includes('__proto__'), 'must not name __proto__');
const Tool = z.strictObject({
  tool: z.string().min(1).max(200),
  /** Left out, the adapter can be inspected and nothing else. */
  digest: z
    .string()
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 digest in hex')
    .optional(),
});

const Mcp = z
  .strictObject({
    command: Argv.optional(),
    url: z.url({ protocol: /^https?$/ }).optional(),
    /** Read at each call, so that a credential can be refreshed. */
    tokenFile: z.string().min(1).optional(),
    execute: Tool,
    query: Tool,
    identity: Tool,
  })
  .refine(({ command, url }) => !command !== !url, 'must have either "command" or "url"');
export type Mcp = z.infer<typeof Mcp>;

export const Adapter = z
  .strictObject({
    name: AgentName,
    version: z.union([z.string().min(1).max(100), z.number()]).transform(String),
    description: z.string().max(2_000).default(''),
    command: z.strictObject({ execute: Argv, query: Argv, identity: Argv }).optional(),
    mcp: Mcp.optional(),
    /** Where the identity step's reply names the account. */
    account: Path,
    /** Where the operation's id goes in the input and the query, and where a receipt has it. */
    key: z.strictObject({ input: Path, query: Path.optional(), receipt: Path }),
    /** Where a reply has its receipt; by default it is one. */
    receipt: Path.optional(),
    /** Fields of the receipt, each with the field of the input that it must equal. */
    matches: z.record(Path, Path).default({}),
    replay: z.enum(['never', 'read_only', 'idempotent']).default('never'),
    retentionSeconds: z.number().positive().optional(),
    timeoutSeconds: z.number().positive().max(3_600).default(60),
  })
  .refine(({ command, mcp }) => !command !== !mcp, 'An adapter has either "command" or "mcp"')
  .refine(
    ({ replay, retentionSeconds }) => replay !== 'idempotent' || retentionSeconds,
    'An idempotent adapter needs "retentionSeconds"',
  );
export type Adapter = z.infer<typeof Adapter>;

export const MAX_REPLY_BYTES = 1024 * 1024;
export const REPLY_TOO_LARGE = 'its reply is larger than 1 MB';

export const STEPS = ['execute', 'query', 'identity'] as const;
export type Step = (typeof STEPS)[number];

/** One connection to what an adapter stands for. */
export interface Driver {
  call(step: Step, input: object, signal: AbortSignal): Promise<unknown>;
  close(): Promise<void>;
}

/** All that gives an operation its meaning. A credential or a time limit is no part of it. */
export function digestOfAdapter({
  version,
  command,
  mcp,
  account,
  key,
  receipt,
  matches,
  replay,
  retentionSeconds,
}: Adapter): string {
  return digestOf([
    version,
    command && 'command',
    mcp && STEPS.map((step) => mcp[step]),
    account,
    key,
    receipt,
    matches,
    replay,
    retentionSeconds,
  ]);
}

/** Where its calls go. Another place would not know a key that it has never seen. */
export const digestOfTarget = ({ command, mcp }: Adapter): string =>
  digestOf([command?.execute, mcp?.command, mcp?.url]);
