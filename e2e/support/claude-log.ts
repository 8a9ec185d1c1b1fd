// Logs in Claude Code's format, for what the real one cannot be made to write: old, damaged or very long ones.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';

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
