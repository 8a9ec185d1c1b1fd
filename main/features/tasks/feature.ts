import type { taskCommands } from '../../../shared/features/tasks/commands';
import type { Outbox } from '../../core/turns/outbox';
import type { TurnStore } from '../../core/turns/turn-store';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import type { Integrations } from '../../remote/integrations/integrations';
import { Access } from './access';
import type { CrewContext } from './goals/crew';
import { goalHandlers } from './goals/handlers';
import { Loop } from './goals/loop';
import { taskRecordHandlers } from './record-handlers';
import { TaskStore } from './task-store';
import { taskVerbHandlers } from './verb-handlers';

interface Below extends Omit<CrewContext, 'store'> {
  db: Database;
  events: EventLog;
  outbox: Outbox;
  turnStore: TurnStore;
  integrations: Integrations;
}

/** Builds tasks and goals on the features below them. */
export function assembleTasks(below: Below): {
  store: TaskStore;
  access: Access;
  loop: Loop;
  handlers: HandlersFor<typeof taskCommands>;
} {
  const { db, events, outbox, sessionStore, integrations } = below;
  const store = new TaskStore(db, events, outbox);
  const context = { ...below, store };
  const access = new Access(store, sessionStore, (id) => integrations.active(id).workspaceId);
  const handlers = {
    ...taskRecordHandlers(context, access),
    ...taskVerbHandlers(context, access),
    ...goalHandlers(context, access),
  };
  return { store, access, loop: new Loop(context), handlers };
}
