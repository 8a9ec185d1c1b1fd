import type { Terminal } from '@xterm/xterm';
import * as z from 'zod';
import { desktop } from '../../data';
import { attempt } from '../../ui';

export type Pasted = { text: string } | { files: File[] };

/** Programs and tmux pad rows with spaces, which nobody means to copy. */
export const selectedText = (xterm: Terminal): string => xterm.getSelection().replace(/(?<! ) +$/gm, '');

export async function copySelection(xterm: Terminal): Promise<void> {
  if (xterm.hasSelection()) await navigator.clipboard.writeText(selectedText(xterm));
}

/** Text comes first, since a spreadsheet also offers a picture of the cells that were copied. */
export function pastedIn({ clipboardData }: ClipboardEvent): Pasted | Promise<Pasted> {
  const files = [...(clipboardData?.files ?? [])];
  const text = clipboardData?.getData('text/plain');
  if (text && !files.some((file) => desktop?.pathOf(file))) return { text };
  // "Paste as plain text", which Ctrl+Shift+V is, leaves an image out of its event.
  return files.length > 0 ? { files } : readClipboard();
}

export async function readClipboard(): Promise<Pasted> {
  const text = await navigator.clipboard.readText();
  if (text) return { text };
  const item = (await navigator.clipboard.read()).find(({ types }) => types.includes('image/png'));
  return { files: item ? [new File([await item.getType('image/png')], 'image.png')] : [] };
}

/** A program that keeps its own selection copies by OSC 52. It may only just after a key or click, and never reads. */
export function letProgramsCopy(xterm: Terminal, wasJustUsed: () => boolean): void {
  xterm.parser.registerOscHandler(52, (data) => {
    const base64 = z.base64().min(1).safeParse(data.split(';')[1]).data;
    if (base64 && wasJustUsed())
      attempt(() => navigator.clipboard.writeText(new TextDecoder().decode(z.util.base64ToUint8Array(base64))));
    return true;
  });
}
