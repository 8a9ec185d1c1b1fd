import { createRoot } from 'react-dom/client';
import * as z from 'zod';
import { App } from './App';
import { connect } from './cockpit/connection';
import { TERMINAL_FONT } from './terminal/appearance';
import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './ui/tokens.css';
import './ui/controls.css';

// Otherwise zod tries `eval` once, which the content policy reports.
z.config({ jitless: true });
connect();
// A terminal measures its cells once, so its font has to be there first.
await document.fonts.load(`13px ${TERMINAL_FONT}`);
createRoot(document.querySelector('#root')!).render(<App />);
