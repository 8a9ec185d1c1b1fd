import { useState } from 'react';
import type { Approval } from '../../../shared/features/approvals/model';
import { CardDraft, messageDraft } from '../../../shared/features/drafts/model';
import { toFailure } from '../../../shared/protocol/errors';
import { appendToDraft, cockpit, getDraft, isLimited, setDraft, useDraft } from '../../data';
import { showToast } from '../../ui';

export type Reply = CardDraft['replies'][number];

type Field = 'reason' | 'command';

export interface Answering extends CardDraft {
  change: (changes: Partial<CardDraft>) => void;
  /** The field that was just opened here, and so takes the keyboard. A restored draft does not. */
  opened: Field | null;
  open: (field: Field, text: string) => void;
  /** Discards the field, and offers Undo. */
  close: (field: Field) => void;
  isSending: boolean;
  /** Whether the whole request is shown, and all that an Allow needs is filled in. */
  isComplete: boolean;
  error: string | null;
  allow: (grant?: string) => void;
  deny: (stop?: boolean) => void;
  /** Runs something else for the card, and shows its failure there. */
  attempt: (work: Promise<unknown>) => void;
}

function keepUnsent({ sessionId, unsentReason }: Approval): void {
  if (unsentReason === null) return;
  if (!isLimited()) appendToDraft(messageDraft(sessionId), unsentReason);
  showToast(
    'note',
    `A stop carries no guidance. Yours is ${isLimited() ? 'in the details' : 'in the session’s message box'}, unsent.`,
  );
}

export function useAnswer({ id, fingerprint, detail, abridged }: Approval): Answering {
  const questions = detail.kind === 'question' ? detail.questions : [];
  const place = { owner: id, name: 'answer' };
  const written = useDraft(place, CardDraft) ?? {
    reason: null,
    command: null,
    replies: questions.map(() => ({ chosen: [], text: '' })),
  };
  const [opened, setOpened] = useState<Field | null>(null);
  const [isSending, setSending] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const { reason, command, replies } = written;
  const isEdited = detail.kind === 'command' && command !== null && command !== detail.command;
  const answers = replies.map(({ chosen, text }) => [...chosen, text.trim()].filter(Boolean).join(', '));
  const change = (changes: Partial<CardDraft>): void =>
    setDraft(place, { ...written, ...getDraft(place, CardDraft), ...changes });

  function attempt(work: Promise<unknown>): void {
    setError(null);
    work.catch((failure: unknown) => {
      setError(toFailure(failure).message);
      setSending(false);
    });
  }

  function send(call: Promise<unknown>): void {
    setSending(true);
    attempt(call);
  }

  return {
    ...written,
    change,
    opened,
    open(field, text) {
      change({ [field]: written[field] ?? text });
      setOpened(field);
    },
    close(field) {
      change({ [field]: null });
      if (field === 'command' ? isEdited : reason?.trim())
        showToast('note', `Your ${field === 'command' ? 'edit' : 'guidance'} was discarded.`, () =>
          change({ [field]: written[field] }),
        );
    },
    isSending,
    isComplete: !abridged && command?.trim() !== '' && answers.every(Boolean),
    error,
    attempt,
    allow: (grant) =>
      send(
        questions.length > 0
          ? cockpit.call('approval.answer', { id, fingerprint, answer: answers })
          : cockpit.call('approval.allow', { id, fingerprint, grant, command: isEdited ? command : undefined }),
      ),
    deny: (stop) =>
      send(
        cockpit.call('approval.deny', { id, fingerprint, stop, reason: reason?.trim() || undefined }).then(keepUnsent),
      ),
  };
}
