import type { Contract } from '../../shared/contract/feature';
import type { SessionId } from '../../shared/contract/ids';
import type { Status } from '../../shared/protocol/cockpit';
import type { HostRecords } from '../../shared/protocol/replica';
import type { Dispatcher, Route } from '../foundation/api/dispatcher';
import type { AnyHandler, HandlersFor } from '../foundation/api/handlers';
import type { Clock } from '../foundation/clock/clock';
import type { EventLog } from '../foundation/events/event-log';
import type { DataFolder } from '../foundation/files/data-folder';
import type { UserShell } from '../foundation/shell/user-shell';
import type { Database } from '../foundation/store/database';
import type { Migration } from '../foundation/store/migrate';
import type { Receipts } from '../foundation/store/receipts';
import type { Environment } from '../platform/run';
import type { TerminalHost } from '../terminals/terminal';

/** What start-up has ready before any feature is made. */
export interface Foundations {
  db: Database;
  clock: Clock;
  folder: DataFolder;
  /** The built app: `main/` and `renderer/`. */
  appFolder: string;
  /** That of `shell` in the home folder. */
  environment: Environment;
  shell: UserShell;
  terminals: TerminalHost;
  status: Status;
}

export interface FeatureContext extends Foundations {
  events: EventLog;
  receipts: Receipts;
  /** What all features have in the snapshot now. Not for use while they are being made. */
  records: (request: Pick<SnapshotRequest, 'archived'>) => HostRecords;
  /** What a feature provides. It must come earlier in the list. */
  use: <Provides>(feature: Feature<Provides>) => Provides;
}

/** A part that has a life. At shut-down its subscriptions to events and its timers end by themselves. */
export interface Service {
  /** Takes up what the window shows first. It stores nothing, and the login shell may not have answered yet. */
  load?(): unknown;
  /** Finds out what became of whatever the store remembers as running. Every `restore` comes before any `start`. */
  restore?(): unknown;
  start?(dispatcher: Dispatcher): unknown;
  close?(): unknown;
}

export interface SnapshotRequest {
  archived: boolean;
  /** The sessions that the records of later features name. */
  sessionIds: SessionId[];
}

export interface Parts<Provides = unknown, Handlers = Record<string, AnyHandler>> {
  handlers: Handlers;
  /** For the features after it. */
  provides?: Provides;
  services?: Service[];
  route?: Route;
  snapshot?(request: SnapshotRequest): Partial<HostRecords>;
}

/** A contract that declares collections must fill them. */
type SnapshotFor<Declared> = Declared extends { collections: infer Collections }
  ? { snapshot(request: SnapshotRequest): Pick<HostRecords, keyof Collections & keyof HostRecords> }
  : unknown;

export interface Feature<Provides = unknown> {
  /** Its migrations are recorded under this name. */
  name: string;
  migrations?: Migration[];
  create(context: FeatureContext): Parts<Provides>;
}

export function defineFeature<Declared extends Contract, Provides = undefined>(
  feature: Omit<Feature, 'create'> & {
    contract: Declared;
    create(
      context: FeatureContext,
    ): Parts<Provides, HandlersFor<NoInfer<Declared>['commands']>> & SnapshotFor<NoInfer<Declared>>;
  },
): Feature<Provides> {
  return feature;
}
