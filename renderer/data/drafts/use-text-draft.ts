import * as z from 'zod';
import type { DraftPlace } from '../../../shared/features/drafts/model';
import { paragraphs } from '../../../shared/lib/text';
import { getDraft, sendDraft, setDraft, useDraft } from './store';

const Text = z.string();

interface TextDraft {
  text: string;
  setText: (text: string) => void;
  /** Does nothing while it is blank. `write` is to pass the key on. The text then leaves the field, and what was typed meanwhile stays. */
  send: (write: (text: string, key: string | undefined) => Promise<unknown>) => Promise<void>;
}

export const appendToDraft = (place: DraftPlace, text: string): void =>
  setDraft(place, paragraphs(getDraft(place, Text), text));

/** The state of a field whose text the cockpit keeps. */
export function useTextDraft(place: DraftPlace): TextDraft {
  const text = useDraft(place, Text) ?? '';
  const setText = (typed: string): void => setDraft(place, typed || null);
  return {
    text,
    setText,
    async send(write) {
      const sent = getDraft(place, Text) ?? '';
      if (!sent.trim()) return;
      await sendDraft(place, (key) => write(sent, key));
      setText(getDraft(place, Text)?.replace(sent, '') ?? '');
    },
  };
}
