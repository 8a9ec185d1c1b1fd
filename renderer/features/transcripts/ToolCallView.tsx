import {
  Bot,
  ChevronRight,
  FileText,
  Globe,
  Pencil,
  Search,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { CALL_WORDS, type CallState } from '../../../shared/features/transcripts/calls';
import type { ToolCall } from '../../../shared/features/transcripts/model';
import { Diff } from '../../entities';
import { Button, CodeBlock, InParts, pathWithin, Visible } from '../../ui';

const ICONS: Record<string, LucideIcon> = {
  execute: SquareTerminal,
  edit: Pencil,
  read: FileText,
  search: Search,
  fetch: Globe,
  subagent: Bot,
};
const TONES: Partial<Record<CallState, string>> = { waiting: 'state-waiting', failed: 'removed', denied: 'removed' };

interface Props {
  call: ToolCall;
  state: CallState;
  /** Who allowed or denied it. */
  decider: string | undefined;
  cwd: string;
  isOpen: boolean;
  toggle: () => void;
  openSubagent: (thread: string) => void;
}

export function ToolCallView({ call, state, decider, cwd, isOpen, toggle, openSubagent }: Props): ReactElement {
  const { kind = '', title = 'A tool', files = [], output, subagent } = call;
  const Icon = ICONS[Object.hasOwn(ICONS, kind) ? kind : ''] ?? Wrench;
  // "Done" on every line would hide the few that are not.
  const words = [state !== 'done' && !(state === 'denied' && decider) && CALL_WORDS[state], decider]
    .filter(Boolean)
    .join(' · ');
  return (
    <div className="call" data-state={state}>
      <div>
        <button aria-expanded={isOpen} onClick={toggle}>
          <Icon />
          <code className={isOpen ? '' : 'truncate'}>
            <Visible text={(kind !== 'execute' && pathWithin(cwd, title)) || title} />
          </code>
          <ChevronRight className="call-chevron" />
        </button>
        <span className={`truncate ${TONES[state] ?? 'muted'}`} title={words}>
          <Visible text={words} />
        </span>
        {subagent && (
          <Button look="quiet" run={() => openSubagent(subagent)}>
            Open subagent
          </Button>
        )}
      </div>
      <InParts items={files}>{(file, index) => <Diff key={index} file={file} cwd={cwd} />}</InParts>
      {isOpen && (output ? <CodeBlock text={output.trimEnd()} /> : <p className="card-note">No output.</p>)}
    </div>
  );
}
