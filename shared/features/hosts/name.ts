export const MAX_NAME_LENGTH = 63;

/** Why a text cannot be a host's name, or null if it can. The CLI asks too, and it has no schemas. */
export function hostNameProblem(name: string): string | null {
  if (name === '') return 'must not be blank';
  if (name.length > MAX_NAME_LENGTH) return `must have at most ${MAX_NAME_LENGTH} characters`;
  if (name.startsWith('-')) return 'must not begin with "-", which ssh would take for an option';
  if (/^[\w.@-]*$/.test(name)) return null;
  return 'may hold only letters, digits and . _ - @. Give a port or other options in your SSH config';
}
