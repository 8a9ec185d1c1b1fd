import { isDeepStrictEqual } from 'node:util';
import type { RequestDetail } from '../../../shared/features/approvals/model';
import { serial } from '../../../shared/lib/serial';
import type { ClockTimer } from '../../foundation/clock/clock';
import { watchFile } from '../../foundation/files/watch';
import { UNDECIDED, type ApprovalRow } from './approval-row';
import { coversFiles, currentFingerprint, filesOf } from './fingerprint';
import { RECORD_LAG_MS, type ApprovalsContext } from './open-request';

const MAX_WATCHED = 20;
const CHANGED = 'A file has changed since the agent asked';

interface Source {
  /** The card's detail and hints for the files as they are now. */
  describe(): Promise<{ detail: RequestDetail; hints: string[] }>;
  /** Reads the agent's records. */
  review(): Promise<void>;
}

/** Keeps the card of a request that writes files true to those files, until the agent has its answer. */
export class FileFollower {
  readonly #inTurn = serial();
  readonly #look: ClockTimer;
  readonly #unwatch: (() => void)[];
  #disposed = false;

  constructor(
    private readonly asked: ApprovalRow,
    private readonly context: ApprovalsContext,
    private readonly source: Source,
  ) {
    this.#look = context.clock.timer('follow a request’s files', () => this.refresh());

    // The change may be this very request, allowed in the terminal, which the records say only a moment later.
    const onChange = (): void => this.#look.start(RECORD_LAG_MS);
    this.#unwatch = filesOf(asked)
      .slice(0, MAX_WATCHED)
      .map((path) => watchFile(path, onChange));
  }

  /** `beforeDelivery`: an Allow that has not reached the agent was for the old files, and is asked for again. */
  refresh(beforeDelivery = false): Promise<void> {
    const { store } = this.context;
    const { id } = this.asked;
    const changeable = (): ApprovalRow | undefined => {
      const row = this.#disposed ? undefined : store.find(id);
      const isUndelivered = row?.decision === 'allow' && (row.state === 'decided' || row.state === 'unconfirmed');
      return row?.state === 'pending' || (beforeDelivery && isUndelivered) ? row : undefined;
    };
    return this.#inTurn(async () => {
      const fingerprint = await currentFingerprint(this.asked);
      if ((changeable()?.fingerprint ?? fingerprint) === fingerprint) return;
      const [{ detail, hints }] = await Promise.all([this.source.describe(), this.source.review()]);
      const row = changeable();
      if (!row) return;
      const hasChanged = coversFiles(row) || !isDeepStrictEqual(detail, row.detail);
      store.update(id, {
        ...UNDECIDED,
        dispatched: false,
        outcome: null,
        settledAt: null,
        fingerprint,
        detail,
        hints: hasChanged ? [CHANGED, ...hints] : hints,
      });
    });
  }

  dispose(): void {
    this.#disposed = true;
    this.#look.dispose();
    for (const unwatch of this.#unwatch) unwatch();
  }
}
