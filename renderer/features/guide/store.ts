import { create } from 'zustand';
import type { SessionId } from '../../../shared/contract/ids';
import { expandSidebar, showSession } from '../../app';
import { cockpit } from '../../data';

/** The practice session that the guide follows. Not stored, so the guide never reopens by itself. */
export const useGuide = create<{ sessionId: SessionId | null }>(() => ({ sessionId: null }));

export const declineGuide = (): Promise<unknown> => cockpit.call('preferences.set', { guide: false });
export const closeGuide = (): void => useGuide.setState({ sessionId: null });

export async function startGuide(): Promise<void> {
  const { id } = await cockpit.call('practice', {});
  useGuide.setState({ sessionId: id });
  // Its steps point at the terminal and at a card.
  expandSidebar('inbox');
  showSession(id, 'terminal');
  await declineGuide();
}
