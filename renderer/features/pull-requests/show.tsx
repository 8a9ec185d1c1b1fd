import { lazy } from 'react';
import type { PullRequest } from '../../../shared/features/pull-requests/model';
import { openDialog } from '../../ui';

const PullRequestDialog = lazy(() => import('./PullRequestDialog'));

export const showPullRequest = ({ id }: PullRequest): Promise<void> => openDialog(<PullRequestDialog id={id} />);
