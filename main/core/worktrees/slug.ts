const MAX_WORDS = 5;
const MAX_LENGTH = 40;

const FILLERS = new Set(
  'a an the please can could would you i we me my our to of in on for and that this it is are be so'.split(' '),
);

/** A few words of a title or a prompt, safe in a branch's or a folder's name. */
export function slugOf(text: string): string {
  const words =
    text
      .slice(0, 1_000)
      .normalize('NFKD')
      .replace(/\p{M}|['’]/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const telling = words.filter((word) => !FILLERS.has(word));
  const kept = (telling.length > 0 ? telling : words).slice(0, MAX_WORDS);
  while (kept.length > 1 && kept.join('-').length > MAX_LENGTH) kept.pop();
  return kept.join('-').slice(0, MAX_LENGTH) || 'work';
}
