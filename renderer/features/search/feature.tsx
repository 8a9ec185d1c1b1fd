import { Command } from 'lucide-react';
import type { Feature } from '../../app';
import { openDialog } from '../../ui';
import { Palette } from './Palette';

export const search: Feature = {
  actions: { commands: { icon: Command, run: () => openDialog(<Palette />), isListed: () => false } },
};
