import type { Platform } from './contract';
import { linux } from './linux';
import { macos } from './macos';
import { windows } from './windows';

const SYSTEMS: Partial<Record<NodeJS.Platform, Platform>> = { darwin: macos, win32: windows };

/** The system that we run on. */
export const platform: Platform = SYSTEMS[process.platform] ?? linux;
