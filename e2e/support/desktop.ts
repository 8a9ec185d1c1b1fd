import type { Sandbox } from './sandbox';

export const ELECTRON = process.env.TEST_ELECTRON;
/** Chromium's sandbox does not start as root. */
export const ROOT_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export function desktopEnvironment(sandbox: Sandbox) {
  const display = Object.entries(process.env).filter(([name]) => ['DISPLAY', 'XAUTHORITY'].includes(name));
  return { ...(Object.fromEntries(display) as Record<string, string>), ...sandbox.env };
}
