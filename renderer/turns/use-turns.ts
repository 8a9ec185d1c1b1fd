import { useShallow } from 'zustand/react/shallow';
import type { Turn } from '../../shared/features/turns/model';
import { useCockpit } from '../cockpit/store';

const useTurns = (keep: (turn: Turn) => boolean): Turn[] =>
  useCockpit(useShallow(({ turns }) => Object.values(turns).filter(keep)));

export const useOpenTurns = (id: string): Turn[] =>
  useTurns(({ sessionId, endedAt }) => sessionId === id && endedAt === null);
export const useKnownTurns = (id: string): Turn[] => useTurns(({ sessionId }) => sessionId === id);
