const HIDDEN = '[redacted]';

// None of these takes in a quote or a backslash, so a line of JSON stays one.
const SECRETS: [RegExp, string][] = [
  [/(:\/\/)[^\s/@"\\]+@/g, `$1${HIDDEN}@`],
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${HIDDEN}`],
  [
    /((?:token|secret|passw(?:or)?d|passphrase|api[_-]?key|pair)\w{0,20}(?:\\?"\s?:\s?\\?"|=|: ))[^\s"\\&]+/gi,
    `$1${HIDDEN}`,
  ],
  [/\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abpr]-|AIza|AKIA|eyJ)[\w.-]{12,}/g, HIDDEN],
  // Our own tokens: 32 bytes in base64url.
  [/(?<![\w\\/-])[\w-]{43}(?![\w-])/g, HIDDEN],
];

/** Hides what looks like a credential. A safeguard: none should be logged at all. */
export const redact = (text: string): string =>
  SECRETS.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
