const inFragment = (name: string): string | null => new URLSearchParams(location.hash.slice(1)).get(name);

/** The code of a pairing link, when that is what was opened. */
export const pairingCode = (): string | null => inFragment('pair');

/** A device's token outlives the tab, unlike the operator's. */
export const keepDeviceToken = (token: string): void => localStorage.setItem('device', token);

export const isPaired = (): boolean => localStorage.getItem('device') !== null;

/** Moves the token out of the address, where it would stay in the history and show in screenshots. */
export function takeToken(): string {
  const given = inFragment('token');
  if (given) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem('token') ?? localStorage.getItem('device') ?? '';
}
