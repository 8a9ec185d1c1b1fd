import { ChartColumn } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '../../app';
import { openDialog } from '../../ui';

const UsageDialog = lazy(() => import('./UsageDialog'));

export const usage: Feature = { actions: { usage: { icon: ChartColumn, run: () => openDialog(<UsageDialog />) } } };
