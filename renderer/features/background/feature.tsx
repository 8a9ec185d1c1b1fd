import { CalendarClock } from 'lucide-react';
import { lazy } from 'react';
import { globalAction, page, type Feature } from '../../app';
import { backgroundPage, showBackground } from './page';

const BackgroundPage = lazy(() => import('./BackgroundPage'));

export const background: Feature = {
  pages: [page(backgroundPage, 'Background', (params) => <BackgroundPage {...params} />)],
  actions: { background: { icon: CalendarClock, run: () => showBackground('jobs') } },
  menus: {
    'rail.footer': () => [globalAction('background')],
    outcome: ({ runId }) => [
      runId !== null && { label: 'Show run', icon: CalendarClock, run: () => showBackground('runs', runId) },
    ],
  },
};
