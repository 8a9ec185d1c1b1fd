import { Client } from '../../shared/client';
import { type CommandName, commands, type OutputOf } from '../../shared/commands';
import type { Command } from '../../shared/commands/define';
import { isSafeToRepeat } from '../../shared/errors';
import type { Call } from '../../shared/protocol';

/** The latest write, if nobody knows what came of it. It outlasts its connection. */
let unanswered: { content: string; key: string } | undefined;

/** Gives every write an idempotency key. Repeating a write whose reply was lost repeats its key, so it runs once. */
export class KeyedClient extends Client {
  override async request<Name extends CommandName>(
    name: Name,
    rest: Pick<Call, 'input' | 'key' | 'host' | 'device'>,
  ): Promise<OutputOf<Name>> {
    // A draft is saved by itself, and must not come between a write and its retry.
    if (!(commands[name] as Command).writes || name === 'draft.set') return super.request(name, rest);
    const content = JSON.stringify([name, rest.host, rest.input]);
    const key = rest.key ?? (unanswered?.content === content ? unanswered.key : crypto.randomUUID());
    unanswered = undefined;
    try {
      return await super.request(name, { ...rest, key });
    } catch (error) {
      if (error === this.closedBy || isSafeToRepeat(error)) unanswered = { content, key };
      throw error;
    }
  }
}
