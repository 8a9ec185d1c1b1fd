import type { taskCommands } from '../../shared/commands/tasks';
import type { HandlersFor } from '../api/handlers';
import type { EventLog } from '../events/event-log';
import type { CrewContext } from '../goals/crew';
import { goalHandlers } from '../goals/handlers';
import { Loop } from '../goals/loop';
import type { Integrations } from '../integrations/integrations';
import type { Database } from '../store/database';
import { Access } from '../tasks/access';
import { taskRecordHandlers } from '../tasks/record-handlers';
import { TaskStore } from '../tasks/task-store';
import { taskVerbHandlers } from '../tasks/verb-handlers';
import type { Outbox } from '../turns/outbox';
import type { TurnStore } from '../turns/turn-store';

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
