import * as z from 'zod';
import type { SessionId } from '../../../../shared/contract/ids';
import { Operation } from '../../../../shared/features/background/model';
import { CockpitError } from '../../../../shared/protocol/errors';
import type { DataFolder } from '../../../foundation/files/data-folder';
import type { Receipt } from '../../../foundation/store/receipts';
import type { Environment } from '../../../platform/run';
import { Records, Stamp, type NewStamp, type RecordsContext } from '../records';
import { digestOfAdapter, digestOfTarget, type Adapter } from './adapter';
import { Adapters, type Link } from './adapters';
import { receiptIn, withValueAt } from './receipt';
import { objectionToReplay } from './replay';

const OperationRow = Operation.omit({ active: true }).extend({
  ...Stamp.shape,
  adapterDigest: z.string(),
  targetDigest: z.string(),
  /** From its dispatch until anything else happens to it. */
  awaitsReply: z.boolean(),
  /** Of its first call. */
  dispatchedAt: z.number().nullable(),
});
export type OperationRow = z.infer<typeof OperationRow>;

interface Context extends RecordsContext {
  folder: DataFolder;
  environment: Environment;
}

/** Side effects on the outside. One is `unknown` from before its first byte leaves until a receipt matches it. */
export class Operations {
  readonly records: Records<OperationRow>;
  readonly adapters: Adapters;
  /** Those that a call is under way for, each with the way to cut it off. */
  readonly #active = new Map<string, AbortController>();

  constructor(private readonly context: Context) {
    this.records = new Records(context, 'operation', OperationRow, ['input', 'cancelled', 'awaitsReply', 'receipt']);
    this.adapters = new Adapters(context.folder.adapters, context.environment);
  }

  start(): void {
    for (const { id } of this.records.rows.select("WHERE awaitsReply = 'true'"))
      this.#unknown(id, 'Wheelhouse closed before the reply came');
  }

  close(): void {
    // The calls run on without us, and are reconciled later.
    this.#active.clear();
  }

  toOperation(row: OperationRow): Operation {
    const reason = row.awaitsReply ? 'It was dispatched, and no reply has come' : row.reason;
    return Operation.parse({ ...row, reason, active: this.#active.has(row.id) });
  }

  of(sessionId: SessionId): OperationRow[] {
    return this.records.rows.select('WHERE askedBy = ? ORDER BY rowid', sessionId);
  }

  /** `recorded` is called once the record is stored, and before the dispatch. */
  submit(stamp: NewStamp, adapter: Adapter, input: Operation['input'], recorded: () => void): Promise<void> {
    return this.#exclusively(stamp.id, (cancelled) =>
      this.adapters.use(adapter, async (link) => {
        const fields = {
          adapter: adapter.name,
          adapterDigest: digestOfAdapter(adapter),
          targetDigest: digestOfTarget(adapter),
          account: link.account,
          input,
        };
        this.records.change(stamp.id, () => {
          this.records.insert(stamp, { ...fields, effect: 'not_dispatched' });
          this.context.journal.add(stamp.id, 'recorded', `For the account ${link.account}`);
        });
        recorded();
        await this.#execute(stamp.id, link, cancelled);
      }),
    );
  }

  /** `recorded` is called once the action is on record. */
  recover(
    id: string,
    verb: 'reconcile' | 'resume',
    call: Receipt,
    check: () => void,
    recorded: () => void,
  ): Promise<void> {
    return this.#exclusively(id, async (cancelled) => {
      const { adapter: name, adapterDigest, targetDigest, account } = this.records.get(id);
      const adapter = await this.adapters.get(name);
      if (digestOfAdapter(adapter) !== adapterDigest || (verb === 'resume' && digestOfTarget(adapter) !== targetDigest))
        throw new CockpitError(
          'ADAPTER_CHANGED',
          `The adapter "${name}" has another version or other terms than when this operation was made.`,
        );
      await this.adapters.use(adapter, async (link) => {
        if (link.account !== account)
          throw new CockpitError(
            'ACCOUNT_CHANGED',
            `This operation was made as ${account}, and the adapter now acts as ${link.account}.`,
          );
        check();
        const before = this.records.get(id);
        const objection =
          verb === 'resume' &&
          before.effect === 'unknown' &&
          objectionToReplay(before, adapter, this.context.clock.now());
        if (objection) throw new CockpitError('REPLAY_REFUSED', `${objection}. Reconcile it instead.`);
        this.records.change(id, () => {
          call.save(id);
          this.#save(id, {}, verb);
        });
        recorded();
        if (before.effect === 'unknown')
          await this.#ask(id, link, 'query', withValueAt({}, adapter.key.query ?? adapter.key.input, id), cancelled);
        const now = this.records.get(id);
        const mayCall =
          now.effect === 'not_dispatched' ||
          (now.effect === 'unknown' && !objectionToReplay(now, adapter, this.context.clock.now()));
        if (verb === 'resume' && mayCall) await this.#execute(id, link, cancelled);
      });
    });
  }

  cancel({ id, effect, cancelled }: OperationRow): OperationRow {
    if (effect === 'applied')
      throw new CockpitError('OPERATION_STATE', 'That operation was applied, and cancelling cannot undo it.');
    if (cancelled) return this.records.get(id);
    this.#active.get(id)?.abort();
    return this.#save(
      id,
      { cancelled: true, reason: effect === 'unknown' ? 'It was cancelled after its dispatch' : null },
      'cancelled',
    );
  }

  async #exclusively(id: string, work: (cancelled: AbortSignal) => Promise<void>): Promise<void> {
    if (this.#active.has(id))
      throw new CockpitError('OPERATION_BUSY', 'A call for that operation is under way. Try again when it has ended.');
    const cancelling = new AbortController();
    this.#active.set(id, cancelling);
    try {
      await work(cancelling.signal);
    } finally {
      if (this.#active.delete(id) && this.records.rows.get(id)) this.records.change(id, () => undefined);
    }
  }

  async #execute(id: string, link: Link, cancelled: AbortSignal): Promise<void> {
    const { input, calls, dispatchedAt, cancelled: isCancelled } = this.records.get(id);
    if (isCancelled) return;
    this.#save(
      id,
      {
        effect: 'unknown',
        awaitsReply: true,
        reason: null,
        calls: calls + 1,
        dispatchedAt: dispatchedAt ?? this.context.clock.now(),
      },
      'dispatched',
      `Call ${calls + 1}`,
    );
    await this.#ask(id, link, 'execute', withValueAt(input, link.adapter.key.input, id), cancelled);
  }

  /** Only a matching receipt settles it. An error, or no receipt, does not prove that nothing happened. */
  async #ask(id: string, link: Link, step: 'execute' | 'query', sent: object, cancelled: AbortSignal): Promise<void> {
    const receipt = await link.call(step, sent, cancelled).then(
      (reply) => receiptIn(reply, link.adapter, id, this.records.get(id).input),
      (error: Error) =>
        cancelled.aborted ? 'It was cancelled after its dispatch' : `Its ${step} step failed: ${error.message}`,
    );
    if (!this.#active.has(id)) return;
    if (typeof receipt === 'string') return this.#unknown(id, receipt);
    this.#save(id, { effect: 'applied', receipt, reason: null }, 'applied', `By the receipt of its ${step} step`);
  }

  #unknown(id: string, reason: string): void {
    this.#save(id, { reason }, 'unknown', reason);
  }

  #save(id: string, patch: Partial<OperationRow>, kind: string, text = ''): OperationRow {
    return this.records.change(id, () => {
      this.context.journal.add(id, kind, text);
      return this.records.rows.update(id, {
        awaitsReply: false,
        ...patch,
        revision: this.records.get(id).revision + 1,
      });
    });
  }
}
