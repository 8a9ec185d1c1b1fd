import { CheckCheck } from 'lucide-react';
import { OutcomeKind } from '../../../shared/features/inbox/model';
import { waitingEntries, type Entry, type Feature } from '../../app';
import { cockpit } from '../../data';
import { InboxSettings } from './InboxSettings';
import { OutcomeCard } from './OutcomeCard';
import './outcomes.css';

const finished = (): Entry[] => waitingEntries().filter(({ kind }) => kind === 'finished');

const dismissFinished = (): Promise<unknown> =>
  Promise.all(finished().map(({ id }) => cockpit.call('inbox.dismiss', { id })));

export const inbox: Feature = {
  cards: Object.fromEntries(OutcomeKind.options.map((kind) => [kind, { Card: OutcomeCard }])),
  menus: {
    palette: () => [
      finished().length > 0 && { label: 'Dismiss all finished work', icon: CheckCheck, run: dismissFinished },
    ],
  },
  settings: { Inbox: InboxSettings },
};
