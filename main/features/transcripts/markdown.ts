import { CHANGE_VERBS } from '../../../shared/features/approvals/model';
import { CALL_WORDS, callState, deciderOf } from '../../../shared/features/transcripts/calls';
import type { Item } from '../../../shared/features/transcripts/conversation';
import { BREAK_WORDS, type CallDecision } from '../../../shared/features/transcripts/model';
import { oneLine, revealInvisible } from '../../../shared/lib/text';

/** A fence longer than any inside, so that the text stays text. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function blocksOf(item: Item, decisions: CallDecision[]): string[] {
  switch (item.type) {
    case 'prompt':
      return [`## You, ${new Date(item.at).toISOString()}`, fenced(item.text)];
    case 'message':
      return ['### Agent', fenced(item.text, 'markdown')];
    case 'thought':
      return ['### Thinking', fenced(item.text, 'markdown')];
    case 'notice':
      return ['### Notice', fenced(item.text)];
    case 'image':
      return ['### Image'];
    case 'break':
      return [`### ${BREAK_WORDS[item.kind]}`, ...(item.summary ? [fenced(item.summary, 'markdown')] : [])];
    case 'plan':
      return [
        '### Plan',
        fenced(item.steps.map(({ text, status }) => `[${status === 'completed' ? 'x' : ' '}] ${text}`).join('\n')),
      ];
    case 'tool': {
      const { title = '', files = [], output, subagent } = item.call;
      const notes = [deciderOf(item.call, item.since, decisions), subagent && `Subagent: ${subagent}`].filter(Boolean);
      const diffs = files.map(({ change, path, diff }) =>
        fenced([`${CHANGE_VERBS[change]} ${path}`, ...diff].join('\n'), 'diff'),
      );
      return [
        `### Tool: ${CALL_WORDS[callState(item.call, 'over')]}`,
        fenced(title),
        ...(notes.length > 0 ? [fenced(notes.join('\n'))] : []),
        ...diffs,
        ...(output ? [fenced(output)] : []),
      ];
    }
  }
}

const inert = (text: string): string => revealInvisible(text.replaceAll('\r\n', '\n'));

export const markdownTitle = (title: string): string =>
  inert(`# ${oneLine(title, 200).replace(/[\\`*_[\]<>&#]/g, '\\$&')}\n`);

/** Everything that an agent wrote is in a code block, so no viewer runs its HTML or takes its headings for ours. */
export const toMarkdown = (item: Item, decisions: CallDecision[]): string =>
  inert(`\n${blocksOf(item, decisions).join('\n\n')}\n`);
