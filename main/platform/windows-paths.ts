// The other spellings that Windows has for a path.

/** A name as most programs open it: less a `:stream`, and less the dots and spaces at its end. */
export const openedName = (name: string): string =>
  name === '.' || name === '..' ? name : name.replace(/:.*/s, '').replace(/(?<=[^. ])[. ]+$/, '');

/** Git Bash writes `C:\a` as `/c/a`, and a `file:` address has it as `/C:/a`. */
export const withDrive = (path: string): string =>
  path.replace(/^\/([a-z]):?(?:\/|$)/i, (_start, drive: string) => `${drive.toUpperCase()}:/`);

/** Even looking at such a path offers the user's credentials to the host that it names. */
export const isNetworkPath = (resolved: string): boolean => resolved.startsWith('\\\\');
