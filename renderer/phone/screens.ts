import * as z from 'zod';
import { create } from 'zustand';
import { useStage } from '../stage/store';
import { isPhone } from './form-factor';

const Screen = z.enum(['queue', 'sessions', 'stage']).catch('queue');
export type Screen = z.infer<typeof Screen>;

export const useScreen = create<Screen>(() => 'queue');

/** Each is a step in the browser's history, so that going back does not leave the page. */
export function goTo(screen: Screen): void {
  if (screen !== useScreen.getState()) history.pushState(screen, '');
  useScreen.setState(screen, true);
}

addEventListener('popstate', ({ state }) => useScreen.setState(Screen.parse(state), true));
useStage.subscribe(({ visits }, previous) => visits !== previous.visits && isPhone() && goTo('stage'));
