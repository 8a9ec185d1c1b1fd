import { setTimeout as delay } from 'node:timers/promises';
import type { Session } from '../../../shared/features/sessions/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { ownRequest } from '../../agents/requests';
import { sha256 } from '../../foundation/crypto/secrets';
import type { EventLog } from '../../foundation/events/event-log';
import { inBackground } from '../../foundation/log/log';
import type { LiveSession } from '../sessions/live-session';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { Approvals } from './approvals';

const DOWN = '\x1b[B';
const REDRAW = { everyMs: 50, times: 100 };

type Dialog = { text: string; isSelected: boolean } | null;

async function dialogOf(session: LiveSession): Promise<Dialog> {
  const screen = await session.terminal.read();
  const option = session.adapter.trustOption?.exec(screen);
  if (!option) return null;
  const lines = screen
    .slice(0, option.index)
    .split('\n')
    .map((line) => line.trim());
  // Without its frame, its line wraps and the option that comes first.
  return {
    text: lines
      .filter((line) => /[^─]/.test(line) && !/^(❯|No, )/.test(line))
      .join('\n')
      .replace(/\n(?=[a-z])/g, ' '),
    isSelected: option[1] !== undefined,
  };
}

async function untilShown(session: LiveSession, holds: (dialog: Dialog) => boolean): Promise<void> {
  for (let looks = 0; !holds(await dialogOf(session)); looks++) {
    if (looks === REDRAW.times)
      throw new CockpitError(
        'ANSWER_IN_TERMINAL',
        'The agent’s screen did not change after the key was pressed. Answer in its terminal.',
      );
    await delay(REDRAW.everyMs);
  }
}

async function requireDialog(session: LiveSession): Promise<NonNullable<Dialog>> {
  const dialog = await dialogOf(session);
  if (dialog) return dialog;
  throw new CockpitError('ANSWER_IN_TERMINAL', 'Its screen no longer shows this question. Look at its terminal.');
}

const requestIdOf = ({ id, top }: LiveSession): string => sha256(JSON.stringify([id, top, 'trust'])).slice(0, 32);

/** Makes a card of an agent's question whether to trust a worktree of ours. No rule answers it. */
export class TrustRequests {
  constructor(
    private readonly approvals: Approvals,
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
    private readonly events: EventLog,
  ) {}

  start(): void {
    this.events.subscribe(({ event }) => event.type === 'session.saved' && this.#look(event.session));
    for (const { id } of this.sessions.all()) this.#look(this.store.select(id));
  }

  #look({ id, worktree, dialog }: Pick<Session, 'id' | 'worktree' | 'dialog'>): void {
    const session = worktree && this.sessions.find(id);
    if (!session || session.launch.adopted) return;
    if (this.store.select(id).binding) this.approvals.settle(requestIdOf(session), { decision: 'allow', via: null });
    else if (dialog !== null) inBackground('ask about trust', this.#ask(session));
  }

  async #ask(session: LiveSession): Promise<void> {
    const dialog = await dialogOf(session);
    if (!dialog) return;
    await this.approvals.ask(session, {
      ...ownRequest(session, {
        id: requestIdOf(session),
        channel: 'trust',
        tool: 'Trust',
        input: { folder: session.cwd },
        cwd: session.cwd,
      }),
      detail: { kind: 'trust', text: dialog.text },
      channel: {
        closed: new AbortController().signal,
        check: ({ decision }) =>
          decision === 'allow' ? session.typeAtStartUp(async () => void (await requireDialog(session))) : undefined,
        reply: (answer) =>
          answer &&
          inBackground(
            'answer about trust',
            answer.decision === 'allow' ? this.#trust(session) : this.#decline(session),
          ),
      },
    });
  }

  async #trust(session: LiveSession): Promise<void> {
    await session.typeAtStartUp(async (send) => {
      if (!(await requireDialog(session)).isSelected) await send({ keys: DOWN });
      await untilShown(session, (dialog) => dialog?.isSelected === true);
      await send({ keys: '\r' });
      await untilShown(session, (dialog) => dialog === null);
    });
    this.approvals.settle(requestIdOf(session), { decision: 'allow', via: 'channel' });
    session.watcher.onKeys?.('\r');
  }

  async #decline(session: LiveSession): Promise<void> {
    this.approvals.settle(requestIdOf(session), { decision: 'deny', via: 'channel' });
    await session.lifetime.stop({ kind: 'untrusted' });
  }
}
