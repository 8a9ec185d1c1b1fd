// A paste of over three lines or about 800 characters reaches the model marked as possibly not the user's own words.
const PIECE = /[^\n]{1,350}\n?|\n/gu;
// A paste that is the path of an image is replaced by the image, so such a path is pasted in two parts.
const BEFORE_IMAGE_ENDING = /(?<=\.)(?=(?:png|jpe?g|gif|webp)\b)/i;
// Claude Code removes these itself, and then asks for a review instead of sending. Joiners within a word or emoji stay.
const INVISIBLE = /(?!(?<=[^\p{ASCII}\p{Cf}])[\u200c\u200d][^\p{ASCII}\p{Cf}])\p{Cf}/gu;

export function refuseText(given: string): string | null {
  const text = given.replace(INVISIBLE, '').trim();
  if (/^(exit|quit|:w?q!?)$/i.test(text)) return `Claude Code would quit on "${text}". Put it in a sentence.`;
  // A path such as /usr/bin is text. No prefix or quoting makes "/name" so.
  if (!/^\/[^\s/]*(\s|$)/.test(text)) return null;
  return 'Claude Code would run a message that starts with "/" and a word as a command. Put a word before it, or use: wheelhouse session command';
}

/** The pastes that make a message arrive as text, and as the operator's own. */
export function pastesFor(given: string): string[] {
  // A leading "!" would run as a shell command. After "\" or "@name", Enter would not send.
  const text = `${given.replace(INVISIBLE, '').replace(/^!/, ' !').trimEnd()} `;
  return text.split(BEFORE_IMAGE_ENDING).flatMap((part) => part.match(PIECE) ?? []);
}
