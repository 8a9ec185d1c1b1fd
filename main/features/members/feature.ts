import { randomUUID } from 'node:crypto';
import type { SessionId } from '../../../shared/contract/ids';
import { sessionIdOf } from '../../../shared/contract/origin';
import { MAX_MEMBER_MESSAGES, memberContract } from '../../../shared/features/members/feature';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { checkMessage } from '../../agents/check-message';
import { MCP_SERVER_NAME } from '../../agents/mcp-server';
import { adapterOf } from '../../agents/registry';
import { approvalFeature } from '../../core/approvals/feature';
import type { Question } from '../../core/approvals/gate';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { asksFirst, type SessionRow } from '../../core/sessions/session-row';
import { turnFeature } from '../../core/turns/feature';
import { receiptOf, type CallContext } from '../../foundation/api/handlers';

const nameOf = ({ number, title }: SessionRow): string => `@${number} ${JSON.stringify(oneLine(title, 60))}`;

const signed = (from: SessionRow, text: string): string =>
  `A message from ${nameOf(from)}, another agent in this workspace, and not from the user. To reply, use the wheelhouse tool member_send with the session @${from.number}.\n\n${text}`;

/** Whether a message could get done unasked what its sender would have had to ask for. */
const givesMoreRights = (from: SessionRow, to: SessionRow): boolean =>
  !asksFirst(to) && (to.mode === null || to.mode !== from.mode || to.agent !== from.agent);

/** The card is for our own MCP tool, which a rule can name. With a `caution`, no rule covers it. */
function question(key: string, tool: string, to: SessionRow, given: object, caution?: string): Question {
  const input = { session: nameOf(to), ...given };
  const detail = {
    kind: 'tool' as const,
    tool,
    input,
    ...(caution ? { description: caution } : { server: MCP_SERVER_NAME }),
  };
  // Without the title, which may change while the card waits.
  return { key, tool, input: { session: to.id, ...given }, detail };
}

export const memberFeature = defineFeature({
  name: 'members',
  contract: memberContract,
  create({ events, use }) {
    const { sessionStore } = use(sessionFeature);
    const { turns, turnStore } = use(turnFeature);
    const { gate } = use(approvalFeature);

    function pairOf({ caller }: CallContext, session: SessionId): [from: SessionRow, to: SessionRow] {
      const [from, to] = [sessionStore.select(sessionIdOf(caller) ?? ''), sessionStore.select(session)];
      if (from.id === to.id) throw new CockpitError('INVALID_INPUT', 'That is your own session.');
      if (adapterOf(to.launch).conversations) return [from, to];
      throw new CockpitError('NOT_SUPPORTED', `@${to.number} is not an agent, so it has no messages.`);
    }

    /** Only a person or an integration starts the count again, since an agent can cause a notice. */
    function checkLimit({ id, number }: SessionRow): void {
      const sinceOutsider = `rowid > (SELECT coalesce(max(rowid), 0) FROM turns WHERE sessionId = ? AND origin != 'agent' AND subjectId IS NULL AND sentAt IS NOT NULL)`;
      const inARow = turnStore.where(`sessionId = ? AND sender ->> 'kind' = 'agent' AND ${sinceOutsider}`, id, id);
      if (inARow.length >= MAX_MEMBER_MESSAGES)
        throw new CockpitError(
          'MESSAGE_LIMIT',
          `@${number} has had ${MAX_MEMBER_MESSAGES} messages from agents in a row. It takes more once the operator has sent it one. Stop, and tell the user.`,
        );
    }

    turnStore.checks.on('dispatching', ({ sender, sessionId, allowedMode }) => {
      if (sender?.kind !== 'agent') return;
      const to = sessionStore.select(sessionId);
      if (!asksFirst(to) && to.mode !== allowedMode)
        throw new CockpitError('FORBIDDEN', 'The session’s mode has changed since this agent’s message was allowed.');
    });

    return {
      handlers: {
        'member.read': ({ session, turns: count }, call) => {
          const [, to] = pairOf(call, session);
          return gate.pass(call, question(randomUUID(), 'member_read', to, { turns: count }), () =>
            turnStore
              .of(to.id)
              .slice(-count)
              .map((row) => turnStore.toTurn(row)),
          );
        },
        'member.send': async ({ session, text }, call) => {
          const receipt = receiptOf(call);
          if (receipt.recordId) return turnStore.toTurn(turnStore.get(receipt.recordId));
          const [from, to] = pairOf(call, session);
          const message = checkMessage(signed(from, text), adapterOf(to.launch));
          checkLimit(to);
          const caution = givesMoreRights(from, to)
            ? `@${to.number} may act on it without asking, so no rule allows it.`
            : undefined;
          const given = { mode: to.mode ?? 'not known', text };
          return gate.pass(call, question(receipt.key, 'member_send', to, given, caution), async () => {
            const addressed = await turns.address(to, message);
            return events.commit(() => {
              checkLimit(to);
              const turn = turnStore.enqueue({
                ...addressed,
                origin: 'agent',
                sender: call.caller,
                allowedMode: to.mode,
              });
              receipt.save(turn.id);
              return turnStore.toTurn(turn);
            });
          });
        },
      },
    };
  },
});
