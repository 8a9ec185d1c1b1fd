// For when npm ran no install scripts, or Node has changed since. `wheelhouse serve` names this script then.
import { prepareNativeModules } from './dependencies.mjs';

await prepareNativeModules();
