import { lazy } from 'react';
import type { Feature } from '../../app';

export const agents: Feature = { settings: { Agents: lazy(() => import('./AgentSettings')) } };
