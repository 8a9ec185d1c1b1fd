// Logs in Claude Code's format, for what the real one cannot be made to write: old, damaged or very long ones.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const jsonLines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const claudeLogPath = (home: string, cwd: string, id: string) =>
  join(home, '.claude/projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`);

export function claudeRecords(cwd: string) {
  const record = (type: string, content: unknown) => ({
    ...{ type, cwd, uuid: randomUUID(), timestamp: new Date().toISOString() },
    message: { content },
  });
  return {
    prompt: (content: unknown) => record('user', content),
    reply: (text: string) => record('assistant', [{ type: 'text', text }]),
    toolCall(command: string, output: string) {
      const id = randomUUID();
      return [
        record('assistant', [{ type: 'tool_use', id, name: 'Bash', input: { command } }]),
        record('user', [{ type: 'tool_result', tool_use_id: id, content: output }]),
      ];
    },
  };
}

/** Writes a conversation of about that size, whose last words are "The end." */
export function writeLongLog(home: string, cwd: string, title: string, bytes: number) {
  const { prompt, reply, toolCall } = claudeRecords(cwd);
  const step = (n: number) =>
    jsonLines(
      prompt(n === 0 ? title : `Step ${n}.`),
      ...toolCall(`npm test -- part-${n}`, `output-${n}.\n${'one more line of output\n'.repeat(150)}`),
      reply(`Part ${n} **passes**.\n\n- One thing that changed\n- Another, in \`code\``),
    );
  const path = claudeLogPath(home, cwd, randomUUID());
  const steps = Array.from({ length: Math.ceil(bytes / step(1).length) }, (_step, n) => step(n));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, steps.join('') + jsonLines(reply('The end.')));
}
