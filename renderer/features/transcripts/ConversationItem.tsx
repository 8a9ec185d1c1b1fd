import { ChevronRight, Circle, CircleAlert, CircleCheck, CircleDot, Info } from 'lucide-react';
import { memo, type Dispatch, type ReactElement, type SetStateAction } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { callState, deciderOf, type TurnActivity } from '../../../shared/features/transcripts/calls';
import type { Item } from '../../../shared/features/transcripts/conversation';
import { BREAK_WORDS, type CallDecision, type PlanStep } from '../../../shared/features/transcripts/model';
import type { InputOf } from '../../../shared/protocol/commands';
import { useCommand } from '../../data';
import { dateAndTime, InParts, Markdown, PlainText, Visible } from '../../ui';
import { ToolCallView } from './ToolCallView';

const STEP_ICONS = { pending: Circle, in_progress: CircleDot, completed: CircleCheck };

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

function Picture({ place, isOpen, toggle }: { place: InputOf<'transcript.image'> } & Fold): ReactElement {
  const { data: image, isPending } = useCommand('transcript.image', place);
  if (!image) return <p className="muted">{isPending ? 'Loading an image…' : 'An image that cannot be shown.'}</p>;
  return (
    <button className="conversation-image" aria-expanded={isOpen} onClick={toggle}>
      <img src={`data:${image.mediaType};base64,${image.data}`} alt="An image in the conversation" />
    </button>
  );
}

interface Fold {
  isOpen: boolean;
  toggle: () => void;
}

function Folded({ label, text, isOpen, toggle }: { label: string; text: string } & Fold): ReactElement {
  return (
    <div className="conversation-fold">
      <button aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight />
        {label}
      </button>
      {isOpen && <Markdown text={text} />}
    </div>
  );
}

interface Props {
  item: Item;
  sessionId: SessionId;
  cwd: string;
  thread: string | undefined;
  decisions: CallDecision[];
  /** What the turn that it belongs to is doing. */
  turn: TurnActivity;
  /** The list keeps this, since an item that is scrolled away is not drawn. */
  isOpen: boolean;
  setUnfolded: Dispatch<SetStateAction<Record<string, boolean>>>;
  open: (start: { thread: string }) => void;
}

export const ConversationItem = memo(function ConversationItem(props: Props): ReactElement {
  const { item, sessionId: session, cwd, thread, decisions, turn, isOpen, setUnfolded, open } = props;
  const fold = { isOpen, toggle: () => setUnfolded((all) => ({ ...all, [item.key]: !isOpen })) };
  switch (item.type) {
    case 'prompt':
      return (
        <div className="prompt" title={dateAndTime(item.at)}>
          <PlainText text={item.text} />
        </div>
      );
    case 'message':
      return <Markdown text={item.text} />;
    case 'thought':
      return <Folded label="Thinking" text={item.text} {...fold} />;
    case 'tool':
      return (
        <ToolCallView
          call={item.call}
          state={callState(item.call, turn)}
          decider={deciderOf(item.call, item.since, decisions)}
          cwd={cwd}
          openSubagent={(subagent) => open({ thread: subagent })}
          {...fold}
        />
      );
    case 'plan':
      return <Plan steps={item.steps} />;
    case 'image':
      return <Picture place={{ session, thread, offset: item.offset, index: item.index }} {...fold} />;
    case 'break':
      return (
        <>
          <p className="conversation-break">{BREAK_WORDS[item.kind]}</p>
          {item.summary && <Folded label="Summary" text={item.summary} {...fold} />}
        </>
      );
    case 'notice':
      return (
        <div className={`conversation-notice ${item.level === 'error' ? 'error' : 'muted'}`}>
          {item.level === 'error' ? <CircleAlert /> : <Info />}
          <PlainText text={item.text} />
        </div>
      );
  }
});
