import type { Entry } from '../../shared/features/transcripts/model';

/**
 * What one record of a log says. It keeps no state, so a log can be read from any line. A kind of record that it does
 * not know says nothing, and one that it knows and cannot read makes it throw.
 */
export type Decode = (record: unknown) => Entry[];

/** Where an agent's own log is. We never write or delete it. */
export interface AgentLog {
  format: 'claude' | 'codex' | 'pi';
  /** The files of a conversation, oldest first. */
  find(nativeId: string, configHome: string): Promise<string[]>;
  /** For a fork whose file only refers to its history: the files that hold that, and how many bytes of each. */
  findInherited?(path: string, configHome: string): Promise<{ path: string; size: number }[]>;
  findSubagent(id: string, parentLog: string, configHome: string): Promise<string[]>;
}

export function decodeLine(line: string, decode: Decode): Entry[] {
  try {
    return line.trim() === '' ? [] : decode(JSON.parse(line));
  } catch {
    return [{ type: 'break', kind: 'unreadable' }];
  }
}

/** The first message that is not one of the agent's own commands, or else the first of those. */
export function firstPrompt(lines: string[], decode: Decode): { text: string } | undefined {
  let command: { text: string } | undefined;
  for (const line of lines) {
    const prompt = decodeLine(line, decode).find((entry) => entry.type === 'prompt');
    if (prompt && !prompt.text.startsWith('/')) return prompt;
    command ??= prompt;
  }
  return command;
}

export const unknownContent = (kind: string): Entry => ({
  type: 'notice',
  level: 'info',
  text: `Content of the kind "${kind}" cannot be shown here.`,
});
