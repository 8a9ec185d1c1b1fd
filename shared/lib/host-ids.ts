export const qualified = (host: string, id: string): string => `${host}:${id}`;

/** Undefined for an id of this cockpit's own. */
export const hostOf = (id: string): string | undefined => /^([^:]+):/.exec(id)?.[1];

/** An id as its own host knows it. */
export const ownId = (id: string): string => id.slice(id.indexOf(':') + 1);
