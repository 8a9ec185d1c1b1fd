import type { Command } from '../../../shared/contract/command';
import { CockpitError } from '../../../shared/contract/errors';
import { commands, isCommandName, type CommandName, type OutputOf } from '../../../shared/features';
import type { OwnDevice } from '../../../shared/features/devices/model';
import { ApprovalsOnly } from './approvals-only';
import type { Peer } from './handlers';

type Views = { [Name in CommandName]?: (output: OutputOf<Name>, device: OwnDevice) => OutputOf<Name> };

const isForDevices = (name: string): boolean => isCommandName(name) && (commands[name] as Command).devices !== 'none';

const VIEWS: Views = {
  // The operator's link would outlast the device's revocation.
  status: (status, device) => ({ ...status, url: undefined, device }),
  capabilities: (all) => ({ ...all, commands: all.commands.filter(isForDevices) }),
};

function forDevice<Name extends CommandName>(name: Name, output: OutputOf<Name>, device: OwnDevice): OutputOf<Name> {
  return VIEWS[name]?.(output, device) ?? output;
}

export interface Admission {
  /** The handler is to send to this one. */
  peer: Peer;
  /** What the device may see of the handler's result. */
  result: (output: unknown) => unknown;
}

/** What sets a paired device apart from the operator. It stands around the handlers, so none of them can forget it. */
export class DeviceLimits {
  readonly #limited = new WeakMap<Peer, ApprovalsOnly>();

  /** `active` gives a device as it is just now, and throws once it is revoked. */
  constructor(private readonly active: (id: string) => OwnDevice) {}

  /** Throws unless the device may make this call. `given` is not parsed yet. */
  admit(deviceId: string, name: CommandName, given: unknown, peer: Peer): Admission {
    const device = this.active(deviceId);
    const limited = device.approvalsOnly ? this.#limit(peer) : null;
    const refusal = isForDevices(name)
      ? limited?.refusal(name, given)
      : `A paired device may not call ${name}. Do that on the computer that runs Wheelhouse.`;
    if (refusal) throw new CockpitError('FORBIDDEN', refusal);
    return {
      peer: limited ?? peer,
      result(output) {
        const shown = forDevice(name, output as OutputOf<CommandName>, device);
        return limited ? limited.result(name, shown) : shown;
      },
    };
  }

  #limit(peer: Peer): ApprovalsOnly {
    const limited = this.#limited.get(peer) ?? new ApprovalsOnly(peer);
    this.#limited.set(peer, limited);
    return limited;
  }
}
