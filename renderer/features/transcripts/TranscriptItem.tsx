import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDot,
  FileText,
  Globe,
  Info,
  Pencil,
  Search,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { memo, useState, type ReactElement } from 'react';
import { CALL_WORDS, callState, type CallState, type Item } from '../../../shared/features/transcripts/fold';
import type { PlanStep, ToolCall } from '../../../shared/features/transcripts/model';
import { focusQueue } from '../../app';
import { Diff } from '../../entities';
import { CodeBlock, InParts, Markdown, pathWithin, PlainText, Visible } from '../../ui';

const TOOL_ICONS: Record<string, LucideIcon> = {
  execute: SquareTerminal,
  edit: Pencil,
  read: FileText,
  search: Search,
  fetch: Globe,
};
const STEP_ICONS = { pending: Circle, in_progress: CircleDot, completed: CircleCheck };
const TONES: Partial<Record<CallState, string>> = { waiting: 'state-waiting', failed: 'removed', denied: 'removed' };

interface Props<Shown> {
  item: Shown;
  cwd: string;
  /** It belongs to a turn that is still running. */
  isCurrent: boolean;
}

function Call({ item: call, cwd, isCurrent }: Props<ToolCall>): ReactElement {
  const { kind = '', title = 'A tool', files = [], output } = call;
  const [open, setOpen] = useState(false);
  const Icon = TOOL_ICONS[kind] ?? Wrench;
  const state = callState(call, isCurrent);
  return (
    <div className="call">
      <div>
        <button aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon />
          <code className={open ? '' : 'truncate'}>
            <Visible text={(kind !== 'execute' && pathWithin(cwd, title)) || title} />
          </code>
        </button>
        <span className={TONES[state] ?? 'muted'}>
          {state === 'waiting' ? <button onClick={focusQueue}>{CALL_WORDS.waiting}</button> : CALL_WORDS[state]}
        </span>
      </div>
      <InParts items={files}>{(file, index) => <Diff key={index} file={file} cwd={cwd} />}</InParts>
      {open && (output ? <CodeBlock text={output.trimEnd()} /> : <p className="card-note">No output.</p>)}
    </div>
  );
}

function Plan({ steps }: { steps: PlanStep[] }): ReactElement {
  return (
    <ul className="plan" aria-label="Plan">
      <InParts items={steps}>
        {({ text, status }, index) => {
          const Icon = STEP_ICONS[status];
          return (
            <li key={index} data-status={status}>
              <Icon aria-label={status.replace('_', ' ')} />
              <span>
                <Visible text={text} />
              </span>
            </li>
          );
        }}
      </InParts>
    </ul>
  );
}

export const TranscriptItem = memo(function TranscriptItem({ item, ...context }: Props<Item>): ReactElement {
  switch (item.type) {
    case 'prompt':
      return (
        <div className="prompt" title={new Date(item.at).toLocaleString()}>
          <PlainText text={item.text} />
        </div>
      );
    case 'message':
      return <Markdown text={item.text} />;
    case 'thought':
      return (
        <details className="muted">
          <summary>Thinking</summary>
          <Markdown text={item.text} />
        </details>
      );
    case 'tool':
      return <Call item={item.call} {...context} />;
    case 'plan':
      return <Plan steps={item.steps} />;
    case 'notice':
      return (
        <p className={`transcript-notice ${item.level === 'error' ? 'error' : 'muted'}`}>
          {item.level === 'error' ? <CircleAlert /> : <Info />}
          <span>
            <Visible text={item.text} />
          </span>
        </p>
      );
  }
});
