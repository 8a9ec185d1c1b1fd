import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { RecordedTurn } from '../watcher';
import { transcriptPath } from './conversations';
import { ClaudeWatcher } from './watcher';

async function watchIdleAgent() {
  const configHome = mkdtempSync(join(tmpdir(), 'wh-watcher-'));
  const transcript = await transcriptPath(configHome, '/project', 'talk');
  for (const folder of [join(configHome, 'sessions'), dirname(transcript)]) mkdirSync(folder, { recursive: true });
  const statuses: string[] = [];
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const watcher = new ClaudeWatcher({
    launch: { configHome },
    binding: { nativeId: 'talk', process: { pid: 7, start: '1' } },
    terminal: { read: () => Promise.resolve('') },
    verify: () => undefined,
    report: () => undefined,
    reportLog: () => undefined,
    isDialogDue: () => false,
    reportTurn: ({ status }: RecordedTurn) => statuses.push(status),
  } as never);
  onTestFinished(() => {
    watcher.dispose();
    vi.useRealTimers();
    rmSync(configHome, { recursive: true });
  });
  const agent = {
    statuses,
    record: (fields: object) =>
      appendFileSync(transcript, `${JSON.stringify({ timestamp: new Date(20).toISOString(), ...fields })}\n`),
    prompt: () => agent.record({ type: 'user', uuid: 'u', origin: { kind: 'human' }, message: { content: 'go' } }),
    async idleAt(statusUpdatedAt: number) {
      const file = { pid: 7, procStart: '1', sessionId: 'talk', cwd: '/project', status: 'idle', statusUpdatedAt };
      writeFileSync(join(configHome, 'sessions/7.json'), JSON.stringify(file));
      await watcher.refresh();
    },
    /** Lets that time pass, and the reads that it set off. */
    async wait(ms: number) {
      await vi.advanceTimersByTimeAsync(ms);
      for (let round = 0; round < 5; round += 1) await watcher.refresh();
    },
  };
  await agent.idleAt(10);
  return agent;
}

test('a turn whose end is recorded late is not ended by the wait that began before it', async () => {
  const agent = await watchIdleAgent();
  await agent.wait(1_400);
  agent.prompt();
  await agent.idleAt(30);
  await agent.wait(200);
  agent.record({ type: 'system', subtype: 'turn_duration' });
  vi.useRealTimers();
  await expect.poll(() => agent.statuses.filter((status) => status !== 'working')).toEqual(['completed']);
});

test('a turn with no end on record is interrupted, even if the agent was never seen at work', async () => {
  const agent = await watchIdleAgent();
  await agent.wait(2_000);
  agent.prompt();
  await agent.idleAt(30);
  await agent.wait(2_000);
  vi.useRealTimers();
  await expect.poll(() => agent.statuses.at(-1)).toBe('interrupted');
});
