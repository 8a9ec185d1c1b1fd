// Makes an installed copy's native modules load on this Node. In a checkout the build does that.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { prepareNativeModules } from './dependencies.mjs';
import { ROOT } from './shell.mjs';

if (!existsSync(join(ROOT, 'scripts', 'build.mjs'))) await prepareNativeModules();
