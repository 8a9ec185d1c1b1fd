import { History } from 'lucide-react';
import { globalAction, type Feature } from '../../app';
import { openHistory } from './HistoryDialog';
import { Recent } from './Recent';
import { SelectionBar } from './SelectionBar';
import { dialogCards, requestCards } from './cards';
import { pruneSelection } from './selection';

export const approvals: Feature = {
  cards: [requestCards, dialogCards],
  actions: { history: { icon: History, run: openHistory } },
  menus: { 'queue.header': () => [globalAction('history')] },
  slots: { 'queue.end': Recent, 'queue.footer': SelectionBar },
  start: pruneSelection,
};
