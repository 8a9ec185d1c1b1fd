import { Bot, Heading, Inbox, MessageSquare, MessagesSquare, SquareTerminal, type LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SearchHit, TextKind } from '../../../shared/features/search/feature';
import { revealDisguises } from '../../../shared/lib/text';
import { TimeAgo } from '../../ui';
import { Marked } from './Marked';

const KINDS: Record<TextKind, [word: string, icon: LucideIcon]> = {
  title: ['Title', Heading],
  prompt: ['Prompt', MessageSquare],
  reply: ['Reply', Bot],
  approval: ['Request', Inbox],
  conversation: ['Conversation', MessagesSquare],
  terminal: ['Terminal', SquareTerminal],
};

export function Hit({ hit, query }: { hit: SearchHit; query: string }): ReactElement {
  const [word, Icon] = KINDS[hit.kind];
  const place = [word, hit.kind !== 'title' && hit.sessionTitle, hit.host, hit.archived && 'archived'].filter(Boolean);
  return (
    <>
      <Icon />
      <span className="truncate">
        <Marked text={hit.snippet} query={query} />
      </span>
      <TimeAgo at={hit.at} />
      <small className="truncate">{revealDisguises(place.join(' · '))}</small>
    </>
  );
}
