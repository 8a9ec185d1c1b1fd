import { lazy } from 'react';
import type { Feature } from '../../app';

export const devices: Feature = { settings: { Phone: lazy(() => import('./DeviceSettings')) } };
