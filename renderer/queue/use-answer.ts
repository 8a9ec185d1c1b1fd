import { useState } from 'react';
import { toFailure } from '../../shared/errors';
import type { Approval } from '../../shared/model/approval';
import { cockpit } from '../cockpit/connection';

/** What the operator has written on a card. Null stands for a field that is not open. */
interface Draft {
  reason: string | null;
  command: string | null;
  answers: string[];
}

export interface Answering extends Draft {
  change: (changes: Partial<Draft>) => void;
  isSending: boolean;
  /** Whether all that an Allow needs is filled in. */
  isComplete: boolean;
  error: string | null;
  allow: (grant?: string) => void;
  deny: (stop?: boolean) => void;
  /** Runs something else for the card, and shows its failure there. */
  attempt: (work: Promise<unknown>) => void;
}

export function useAnswer({ id, fingerprint, detail }: Approval): Answering {
  const questions = detail.kind === 'question' ? detail.questions : [];
  const [draft, setDraft] = useState<Draft>({ reason: null, command: null, answers: questions.map(() => '') });
  const [isSending, setSending] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const { reason, command, answers } = draft;
  const isEdited = detail.kind === 'command' && command !== null && command !== detail.command;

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
    ...draft,
    change: (changes) => setDraft({ ...draft, ...changes }),
    isSending,
    isComplete: command?.trim() !== '' && answers.every((answer) => answer.trim() !== ''),
    error,
    attempt,
    allow: (grant) =>
      send(
        questions.length > 0
          ? cockpit.call('approval.answer', { id, fingerprint, answer: answers })
          : cockpit.call('approval.allow', { id, fingerprint, grant, command: isEdited ? command : undefined }),
      ),
    deny: (stop) => send(cockpit.call('approval.deny', { id, fingerprint, stop, reason: reason?.trim() || undefined })),
  };
}
