import { create } from 'zustand';

interface Finding {
  /** The one terminal whose find bar is open. */
  sessionId: string | null;
  text: string;
  /** Counts the times that it was asked for, since each takes the keyboard again. */
  asked: number;
}

export const useFinding = create<Finding>(() => ({ sessionId: null, text: '', asked: 0 }));

export function findIn(sessionId: string | null, text?: string): void {
  useFinding.setState((before) => ({ sessionId, text: text ?? before.text, asked: before.asked + 1 }));
}
