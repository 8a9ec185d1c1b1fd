// A paste of over three lines or about 800 characters reaches the model marked as possibly not the user's own words.
const PIECE = /[^\n]{1,350}\n?|\n/gu;

export function refuseText(text: string): string | null {
  // A path such as /usr/bin is text. No prefix or quoting makes "/name" so.
  if (!/^\s*\/[^\s/]*(\s|$)/.test(text)) return null;
  return 'Claude Code would run a message that starts with "/" and a word as a command. Put a word before it.';
}

/** The pastes that make a message arrive as text, and as the operator's own. */
export function pastesFor(text: string): string[] {
  // A leading "!" would run as a shell command. After "\" or "@name", Enter would not send.
  return `${text.startsWith('!') ? ' ' : ''}${text.trimEnd()} `.match(PIECE) ?? [];
}
