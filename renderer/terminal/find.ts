import { create } from 'zustand';

interface Finding {
  /** The one terminal whose find bar is open. */
  sessionId: string | null;
  text: string;
  /** It was just asked for, and is to take the keyboard once. */
  wantsFocus: boolean;
}

export const useFinding = create<Finding>(() => ({ sessionId: null, text: '', wantsFocus: false }));

export function findIn(sessionId: string | null, text?: string): void {
  useFinding.setState((before) => ({ sessionId, text: text ?? before.text, wantsFocus: sessionId !== null }));
}
