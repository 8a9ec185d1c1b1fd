import { LayoutGrid } from 'lucide-react';
import { lazy } from 'react';
import { globalAction, page, type Feature } from '../../app';
import { overviewPage, toggleOverview } from './page';

const OverviewPage = lazy(() => import('./OverviewPage'));

export const overview: Feature = {
  pages: [page(overviewPage, 'Overview', () => <OverviewPage />)],
  actions: { overview: { icon: LayoutGrid, run: toggleOverview } },
  menus: { 'rail.footer': () => [globalAction('overview')] },
};
