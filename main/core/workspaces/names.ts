import { sep } from 'node:path';

/** A folder's own name, after as many of its parents as tell it from all the others: "shop/app" and "site/app". */
export function nameAmong(path: string, all: string[]): string {
  const parts = path.split(sep).filter(Boolean);
  for (let count = 1; count <= parts.length; count++) {
    const name = parts.slice(-count).join(sep);
    if (!all.some((other) => other !== path && other.endsWith(sep + name))) return name;
  }
  return path;
}
