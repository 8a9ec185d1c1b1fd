import { OutcomeKind } from '../../../shared/features/inbox/model';
import type { Feature } from '../../app';
import { InboxSettings } from './InboxSettings';
import { OutcomeCard } from './OutcomeCard';
import './outcomes.css';

export const inbox: Feature = {
  cards: Object.fromEntries(OutcomeKind.options.map((kind) => [kind, { Card: OutcomeCard }])),
  settings: { Inbox: InboxSettings },
};
