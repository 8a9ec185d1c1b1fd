import { create } from 'zustand';
import { cockpit } from '../cockpit/connection';
import { showSession } from '../stage/store';

/** The practice session that the guide follows. It is not stored, so the guide never comes back by itself. */
export const useGuide = create<{ sessionId: string | null }>(() => ({ sessionId: null }));

export const declineGuide = (): Promise<unknown> => cockpit.call('preferences.set', { guide: false });
export const closeGuide = (): void => useGuide.setState({ sessionId: null });

export async function startGuide(): Promise<void> {
  const { id } = await cockpit.call('practice', {});
  useGuide.setState({ sessionId: id });
  showSession(id);
  await declineGuide();
}
