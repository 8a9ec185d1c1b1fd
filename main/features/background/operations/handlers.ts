import type { Operation } from '../../../../shared/features/background/model';
import type { operationCommands } from '../../../../shared/features/background/operations';
import type { ParsedInputOf } from '../../../../shared/protocol/commands';
import { CockpitError } from '../../../../shared/protocol/errors';
import type { Gate, Question } from '../../../core/approvals/gate';
import { receiptOf, type CallContext, type HandlersFor } from '../../../foundation/api/handlers';
import type { Journal } from '../journal';
import type { Adapter } from './adapter';
import type { Operations } from './operations';
import { valueAt } from './receipt';

const MAX_INPUT_BYTES = 64 * 1024;

function checkInput({ key, matches }: Adapter, input: Operation['input']): void {
  if (Buffer.byteLength(JSON.stringify(input)) > MAX_INPUT_BYTES)
    throw new CockpitError('TOO_LARGE', 'An operation’s input is at most 64 KB.');
  if (valueAt(input, key.input) !== undefined)
    throw new CockpitError('INVALID_INPUT', `Leave ${key.input} out: Wheelhouse puts the operation’s id there.`);
  const missing = Object.values(matches).filter((path) => valueAt(input, path) === undefined);
  if (missing.length > 0)
    throw new CockpitError(
      'INVALID_INPUT',
      `The input needs ${missing.join(', ')}, which a receipt is checked against.`,
    );
}

interface Context {
  journal: Journal;
  gate: Gate;
}

export function operationHandlers(
  operations: Operations,
  { gate, journal }: Context,
): HandlersFor<typeof operationCommands> {
  const { records, adapters } = operations;
  const current = (id: string): Operation => operations.toOperation(records.get(id));

  /** The card is done with once the step is on record, however long the outside then takes. */
  async function permitted(
    call: CallContext,
    key: string,
    what: string,
    input: Question['input'],
    work: (recorded: () => void) => Promise<void>,
  ): Promise<void> {
    let working: Promise<void> | undefined;
    const question = {
      key,
      tool: 'Operation',
      input: { what, ...input },
      detail: { kind: 'tool' as const, tool: what, input },
    };
    await gate.pass(
      call,
      question,
      () => new Promise<void>((recorded, fail) => void (working = work(recorded)).then(recorded, fail)),
    );
    await working;
  }

  async function recover(
    verb: 'reconcile' | 'resume',
    input: ParsedInputOf<'operation.resume'>,
    call: CallContext,
  ): Promise<Operation> {
    const { id, adapter, input: sent } = records.get(input.operation);
    const receipt = receiptOf(call);
    function check(): void {
      const { revision, effect, cancelled } = records.get(id);
      if (revision !== input.revision)
        throw new CockpitError('REVISION_CHANGED', `That operation is at revision ${revision}. Look at it again.`, {
          revision,
        });
      if (effect === 'applied' || (verb === 'resume' ? cancelled : effect !== 'unknown'))
        throw new CockpitError(
          'OPERATION_STATE',
          `That operation is ${effect === 'unknown' || cancelled ? 'cancelled' : effect}, so there is nothing to ${verb}.`,
        );
    }
    if (receipt.recordId) return current(id);
    check();
    await permitted(call, `${id} ${input.action}`, `the adapter ${adapter} to ${verb} an operation`, sent, (recorded) =>
      operations.recover(id, verb, receipt, check, recorded),
    );
    return current(id);
  }

  return {
    'operation.adapters': async () =>
      (await adapters.list()).map(({ file, value, errors }) => ({
        file,
        name: value?.name ?? null,
        description: value?.description ?? '',
        errors,
      })),
    'operation.inspect': async ({ adapter }) => adapters.digestsOf(await adapters.get(adapter)),
    'operation.submit': async (content, call) => {
      const { id } = await records.create(call, async (stamp) => {
        const adapter = await adapters.get(content.adapter);
        checkInput(adapter, content.input);
        await permitted(call, receiptOf(call).key, `the adapter ${adapter.name}`, content.input, (recorded) =>
          operations.submit(stamp, adapter, content.input, recorded),
        );
      });
      return current(id);
    },
    'operation.list': (_input, { caller }) =>
      records.list(caller, "effect = 'unknown'").map((row) => operations.toOperation(row)),
    'operation.get': ({ operation }) => current(records.get(operation).id),
    'operation.events': ({ operation, after, limit }) => journal.page(records.get(operation).id, after, limit),
    'operation.reconcile': (input, call) => recover('reconcile', input, call),
    'operation.resume': (input, call) => recover('resume', input, call),
    'operation.delete': ({ operation }) => {
      const row = records.get(operation);
      // Its record is the only way to learn what became of it.
      if (operations.toOperation(row).active || (row.effect === 'unknown' && !row.cancelled))
        throw new CockpitError('OPERATION_STATE', 'Its effect is not known yet. Reconcile or cancel it first.');
      records.delete(row);
      return { id: row.id };
    },
    'operation.cancel': ({ operation }) => operations.toOperation(operations.cancel(records.get(operation))),
  };
}
