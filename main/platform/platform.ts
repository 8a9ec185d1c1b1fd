import type { Platform } from './contract';
import { linux } from './linux';
import { macos } from './macos';
import { windows } from './windows';

const SYSTEMS: Partial<Record<NodeJS.Platform, Platform>> = { linux, darwin: macos, win32: windows };

/** The system that we run on. Any other Unix has `ps` and `lsof` as macOS does, and the desktop of Linux. */
export const platform: Platform = SYSTEMS[process.platform] ?? { ...macos, shell: linux.shell, desktop: linux.desktop };
