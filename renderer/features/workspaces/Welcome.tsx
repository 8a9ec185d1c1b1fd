import { FolderPlus } from 'lucide-react';
import type { ReactElement } from 'react';
import icon from '../../../assets/icon.svg';
import { Slot } from '../../app';
import { desktop } from '../../data';
import { pickFolders } from '../../entities';
import { Button } from '../../ui';
import './workspaces.css';

export function Welcome(): ReactElement {
  return (
    <div className="page welcome">
      <img src={icon} alt="" width={48} height={48} />
      <h1>{desktop ? 'Drop a folder to begin' : 'Add a folder to begin'}</h1>
      <p className="muted">
        A folder becomes a workspace. Start agents in it, watch them side by side, and answer all their requests in one
        inbox.
      </p>
      <Button look="primary" run={pickFolders}>
        <FolderPlus />
        Choose a folder…
      </Button>
      <Slot name="welcome" />
    </div>
  );
}
