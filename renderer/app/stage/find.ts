import { create } from 'zustand';

/** A place in a conversation. */
export interface Place {
  offset: number;
  thread?: string;
}

interface FindState {
  /** The one panel whose find bar is open. */
  panel: string | null;
  text: string;
  /** The match to show, in a conversation. */
  place?: Place;
  /** The find bar is to take the keyboard once. */
  wantsFocus: boolean;
}

export const useFind = create<FindState>(() => ({ panel: null, text: '', wantsFocus: false }));

export function findIn(panel: string | null, text?: string, place?: Place): void {
  useFind.setState((before) => ({ panel, text: text ?? before.text, place, wantsFocus: panel !== null }));
}
