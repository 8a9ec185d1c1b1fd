// A call that the mod allows never reaches a `PermissionRequest` hook. These find the hooks that would be passed over.
import type { LoadedPlugin, PluginListing } from './engine';

const EVENT = 'PermissionRequest';
/** Our launcher, and nothing else on the line. */
const OUR_COMMAND = /^exec '([^']|'\\'')*\/bin\/wheelhouse' hook( --adopted)?$/;

const fieldOf = (value: unknown, name: string): unknown => (Object(value) as Record<string, unknown>)[name];
const isOurs = (hook: unknown): boolean => OUR_COMMAND.test(String(fieldOf(hook, 'command')));

/** `hooks` is that key of the settings, or of a skill's front matter. A shape that is not understood counts as a hook. */
export const hasOtherHook = (hooks: unknown): boolean =>
  ![fieldOf(hooks, EVENT) ?? []]
    .flat()
    .flatMap((entry) => fieldOf(entry, 'hooks'))
    .every(isOurs);

/** Another mod can listen by a pattern, such as `classic.*` or `!tool.call`. */
const mayHaveHook = ({ provides, uses, unread }: LoadedPlugin): boolean =>
  unread.includes('hooks') ||
  provides.hooks.some((hook) => hook.event === EVENT && !isOurs(hook)) ||
  uses.events.some((pattern) => pattern === `classic.${EVENT}` || /^!|^(classic\.)?\*/.test(pattern));

/** What each plugin showed when it was loaded. Claude Code does not show us a mod that it loads before ours. */
export class Plugins {
  readonly #seen = new Map<string, { name: string; isClear: boolean }>();

  constructor(ownName: string) {
    this.#seen.set(`${ownName}@inline`, { name: ownName, isClear: true });
  }

  add(plugin: LoadedPlugin): void {
    this.#seen.set(plugin.provenance, { name: plugin.name, isClear: !mayHaveHook(plugin) });
  }

  /** Whether each plugin that is on is known to have no such hook. Two marketplaces can use the same name. */
  areClear(listed: PluginListing[]): boolean {
    const on = listed.filter(({ scope, state }) => scope !== 'builtin' && state !== 'disabled');
    return on.every(({ name }) => {
      const seen = [...this.#seen.values()].filter((each) => each.name === name);
      return seen.length >= on.filter((each) => each.name === name).length && seen.every(({ isClear }) => isClear);
    });
  }
}
