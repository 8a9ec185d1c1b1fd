import { History } from 'lucide-react';
import { globalAction, type Feature } from '../../app';
import { openAllowedBy, openHistory } from './HistoryDialog';
import { Recent } from './Recent';
import { SelectionBar } from './SelectionBar';
import { requestCard, RequestInPlace } from './cards';
import { DialogCard } from './DialogCard';
import { pruneSelection } from './selection';

export const approvals: Feature = {
  cards: { request: requestCard, dialog: { Card: DialogCard } },
  actions: { history: { icon: History, run: openHistory } },
  menus: {
    'inbox.header': () => [globalAction('history')],
    'rule.allowed': (rule) => [{ label: 'What it allowed', icon: History, run: () => openAllowedBy(rule) }],
  },
  slots: { 'inbox.end': Recent, 'inbox.footer': SelectionBar, 'conversation.end': RequestInPlace },
  start: pruneSelection,
};
