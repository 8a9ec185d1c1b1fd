// The parts of the app-server's protocol that we read.
import * as z from 'zod';
import type { Rpc } from './rpc';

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
  const { data } = await rpc.call('thread/loaded/list', {}, z.object({ data: z.array(z.string()) }));
  // One may be unloaded between the two calls.
  const threads = await Promise.all(data.map((id) => readThread(rpc, id).catch(() => null)));
  return threads.filter((thread) => thread !== null);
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
