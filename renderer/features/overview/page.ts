import { showPanels } from '../../app';
import { currentPage, navigate, pageLink } from '../../data';
import { isPhone } from '../../ui';

export const overviewPage = pageLink('overview');

export function toggleOverview(): void {
  if (currentPage()?.name === overviewPage.name && !isPhone()) showPanels();
  else navigate(overviewPage.to({}));
}
