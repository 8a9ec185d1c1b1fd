import { navigate, pageLink } from '../../data';

export type BackgroundTab = 'jobs' | 'runs' | 'schedules' | 'operations';

export interface BackgroundParams {
  tab: BackgroundTab;
  id?: string;
}

export const backgroundPage = pageLink<BackgroundParams>('background');

export const showBackground = (tab: BackgroundTab, id?: string): void => navigate(backgroundPage.to({ tab, id }));
