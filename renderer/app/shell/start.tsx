import { createRoot } from 'react-dom/client';
import * as z from 'zod';
import { connect, TERMINAL_FONT } from '../../data';
import type { Feature } from '../registry/feature';
import { registerFeatures } from '../registry/registry';
import { App } from './App';
import { shell } from './feature';
export async function startWindow(features: Feature[]): Promise<void> {
  // Otherwise zod tries `eval` once, which the content policy reports.
  z.config({ jitless: true });
  registerFeatures([shell, ...features]);
  connect();
  // A terminal measures its cells once, so its font has to be there first.
  await document.fonts.load(`13px ${TERMINAL_FONT}`, 'x⎿');
  createRoot(document.querySelector('#root')!).render(<App />);
}
