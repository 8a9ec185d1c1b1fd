// The parts of the app-server's protocol that we read.
import * as z from 'zod';
import type { Rpc, ServerCall } from './rpc';

export const Status = z.object({ type: z.string(), activeFlags: z.array(z.string()).default([]) });

export const Item = z.object({
  type: z.string(),
  id: z.string(),
  status: z.string().optional(),
  tool: z.string().optional(),
  arguments: z.unknown().optional(),
  error: z.object({ message: z.string() }).nullish().catch(null),
  changes: z
    .array(
      z.object({
        path: z.string(),
        kind: z.object({ type: z.string(), move_path: z.string().nullish() }),
        diff: z.string(),
      }),
    )
    .optional(),
});
export type Item = z.infer<typeof Item>;

export const Thread = z.object({
  id: z.string(),
  name: z.string().nullish(),
  ephemeral: z.boolean(),
  parentThreadId: z.string().nullish(),
  agentRole: z.string().nullish(),
  path: z.string().nullish(),
  status: Status,
  turns: z.array(z.object({ items: z.array(Item) })).default([]),
});
export type Thread = z.infer<typeof Thread>;

export const ThreadReply = z.object({ thread: Thread });

export async function readThread(rpc: Rpc, threadId: string): Promise<Thread> {
  return (await rpc.call('thread/read', { threadId }, ThreadReply)).thread;
}

export async function loadedThreads(rpc: Rpc): Promise<Thread[]> {
  const list = async (): Promise<string[]> =>
    (await rpc.call('thread/loaded/list', {}, z.object({ data: z.array(z.string()) }))).data;
  const readIfLoaded = (id: string): Promise<Thread | null> =>
    readThread(rpc, id).catch(async (error: unknown) => {
      // One may be unloaded between the two calls. Any other could be the very thread that is looked for.
      if ((await list()).includes(id)) throw error;
      return null;
    });
  const threads = await Promise.all((await list()).map(readIfLoaded));
  return threads.filter((thread) => thread !== null);
}

const RefusedPrompt = z.object({
  turnId: z.string(),
  run: z.object({
    eventName: z.literal('userPromptSubmit'),
    status: z.enum(['blocked', 'stopped']),
    entries: z.array(z.object({ text: z.string() })),
  }),
});

/** Why a hook of the user's refused a prompt, if the notification is about that. */
export function refusalIn({ method, params }: ServerCall): { turnId: string; reason: string } | undefined {
  const refused = method === 'hook/completed' ? RefusedPrompt.safeParse(params).data : undefined;
  return refused && { turnId: refused.turnId, reason: refused.run.entries.map(({ text }) => text).join(' ') };
}

/** The port of the terminal program that loaded a thread on the shared daemon. */
export async function loaderPort(rpc: Rpc, threadId: string): Promise<number | null> {
  const Servers = z.object({ data: z.array(z.object({ name: z.string(), httpOrigin: z.string().nullish() })) });
  const servers = await rpc.call('mcpServerStatus/list', { threadId }, Servers).catch(() => null);
  return (
    Number(
      servers?.data
        .find(({ name }) => name === 'codex_tui')
        ?.httpOrigin?.split(':')
        .at(-1),
    ) || null
  );
}
