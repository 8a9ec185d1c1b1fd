/** What a person has typed in a styled input box: all but the prompt sign, and the dim text of a placeholder. */
export function typedText(styledBox: string): string {
  let [dim, inverse] = [false, false];
  let typed = '';
  let underCursor = '';
  let sawDim = false;
  for (const [, codes, text = ''] of styledBox.matchAll(/\x1b\[([\d;:]*)m|([^\x1b]+)/g)) {
    // The numbers of a colour are not attributes.
    for (const code of codes?.replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, 'colour').split(';') ?? []) {
      if (['', '0', '2', '22'].includes(code)) dim = code === '2';
      if (['', '0', '7', '27'].includes(code)) inverse = code === '7';
    }
    sawDim ||= dim && text.trim() !== '';
    if (inverse) underCursor += text;
    else if (!dim) typed += text;
  }
  // A drawn cursor covers a placeholder's first letter.
  return (typed + (sawDim ? '' : underCursor)).replace(/^\s*[❯›]/, '').trim();
}
