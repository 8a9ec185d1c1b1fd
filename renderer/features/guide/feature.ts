import { GraduationCap } from 'lucide-react';
import type { Feature } from '../../app';
import { Guide } from './Guide';
import { GuideOffer } from './GuideOffer';
import { startGuide } from './store';

export const guide: Feature = {
  actions: { guide: { icon: GraduationCap, run: startGuide, keywords: 'help' } },
  slots: { welcome: GuideOffer, 'inbox.footer': Guide },
};
