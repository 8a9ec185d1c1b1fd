import { approvalFeature } from '../../core/approvals/feature';
import { canPark } from '../../core/approvals/parking';
import { conversationFeature } from '../../core/conversations/feature';
import { defineFeature } from '../../core/feature';
import { inboxFeature } from '../../core/inbox/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { transcriptFeature } from '../transcripts/feature';
import { ParkedRequests } from './parked-requests';

/** It has no commands of its own: a parked request is answered like any other. */
export const parkingFeature = defineFeature({
  name: 'parking',
  contract: { commands: {} },
  create({ events, clock, use }) {
    const { sessionStore } = use(sessionFeature);
    const { approvals, approvalStore } = use(approvalFeature);
    const { turnStore, notices, reaper } = use(turnFeature);
    const parking = new ParkedRequests({
      ...{ events, clock, approvals, approvalStore, sessionStore, turnStore, notices, reaper },
      resumer: use(conversationFeature).resumer,
      wholeConversation: use(transcriptFeature).wholeConversation,
    });
    // The parked card already says that its agent has ended.
    use(inboxFeature).outcomes.addConsumer(
      ({ sessionId }, kind) =>
        kind === 'crashed' &&
        approvalStore.unsettledOf(sessionId).some((row) => canPark(row, sessionStore.select(sessionId))),
    );
    return { provides: { parking }, services: [parking], handlers: {} };
  },
});
