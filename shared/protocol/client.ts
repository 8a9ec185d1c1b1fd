import { commands, type CommandName, type OutputOf } from './commands';
import { ServerMessage } from './messages';
import { PlainClient, type CallParts } from './plain-client';

/** A client that parses all that it is sent with the contract's schemas. */
export class Client extends PlainClient {
  override async request<Name extends CommandName>(name: Name, rest: CallParts): Promise<OutputOf<Name>> {
    const value = await super.request(name, rest);
    return commands[name].output.parse(value) as OutputOf<Name>;
  }

  override receive(raw: unknown): void {
    super.receive(ServerMessage.parse(raw));
  }
}
