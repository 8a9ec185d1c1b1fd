import { lazy } from 'react';
import type { Feature } from '../../app';

export const integrations: Feature = { settings: { Integrations: lazy(() => import('./IntegrationSettings')) } };
