import { FolderPlus, Link, PlugZap, ServerOff } from 'lucide-react';
import type { Host } from '../../shared/features/hosts/model';
import { useCockpit } from '../cockpit/store';
import { openAdoption } from '../conversations/AdoptDialog';
import type { Action } from '../ui/action';
import { addFolderOn } from '../workspaces/add-folders';
import { confirmRemoveHost, openConnect } from './dialogs';

export function hostActions({ name, state }: Host): Action[] {
  return [
    ...(state === 'connected'
      ? [
          { label: `Add a folder on ${name}…`, icon: FolderPlus, run: () => addFolderOn(name) },
          { label: `Adopt from your tmux on ${name}…`, icon: Link, run: () => openAdoption(name) },
        ]
      : [{ label: `Connect to ${name}…`, icon: PlugZap, run: () => openConnect(name) }]),
    ...(useCockpit.getState().status?.device
      ? []
      : [{ label: `Remove ${name}…`, icon: ServerOff, run: () => confirmRemoveHost(name) }]),
  ];
}
