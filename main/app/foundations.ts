import type { Status } from '../../shared/features/cockpit/commands';
import type { DataFolder } from '../foundation/files/data-folder';
import type { Database } from '../foundation/store/database';
import type { Environment } from '../platform/run';
import type { TerminalHost } from '../terminals/terminal';

/** What start-up has ready before any feature is built. */
export interface Foundations {
  db: Database;
  folder: DataFolder;
  /** The folder of the built programs. */
  programs: string;
  environment: Environment;
  terminals: TerminalHost;
  status(): Status;
}

/** Takes a step of the shut-down. The steps run in reverse. */
export type Defer = (cleanUp: () => unknown) => void;
