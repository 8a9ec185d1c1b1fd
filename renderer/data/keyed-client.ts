import { Client } from '../../shared/protocol/client';
import { commands, type CommandName, type OutputOf } from '../../shared/protocol/commands';
import { isSafeToRepeat } from '../../shared/protocol/errors';
import type { Call } from '../../shared/protocol/messages';

/** The latest write, if its outcome is unknown. It is kept across connections. */
let unanswered: { content: string; key: string } | undefined;

/** Gives the window's writes idempotency keys. Repeating a write whose reply was lost repeats its key, so it runs once. */
export class KeyedClient extends Client {
  override async request<Name extends CommandName>(
    name: Name,
    rest: Pick<Call, 'input' | 'key' | 'host' | 'device'>,
  ): Promise<OutputOf<Name>> {
    const { writes, evenWhenFull } = commands[name];
    // A key needs room for its receipt, which typing and stopping must not. An idempotent write, such as saving a
    // draft, needs none, and must not come between another write and its retry.
    if (writes !== true || evenWhenFull) return super.request(name, rest);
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
