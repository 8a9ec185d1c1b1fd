import type { Command as Program } from 'commander';
import { eventRow } from '../../../shared/protocol/cockpit';
import { withCockpit } from '../../foundation/api/connect';
import type { DataFolder } from '../../foundation/files/data-folder';
import { print } from './output';

/** Prints one event a line, until the connection ends. That is always a failure, and says why. */
export function followEvents(program: Program, folder: DataFolder, after: number | undefined): Promise<void> {
  return withCockpit(folder, async (client) => {
    client.listen((message) => {
      if (message.type !== 'event') return;
      const { seq, at, origin, event } = message;
      print(program, { seq, at, origin, event }, () => eventRow(message).join('  '));
    });
    await client.call('events.stream', { after });
    throw await client.closed;
  });
}
