import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import type { SessionId } from '../../../shared/contract/ids';
import { SCROLLBACK_LINES } from '../../../shared/contract/limits';
import { registerWidthRules } from '../../../shared/features/terminals/cell-widths';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import type { Client } from '../../../shared/protocol/client';
import type { Appearance } from '../../data';
import { pathOf } from '../../entities';
import { attempt } from '../../ui';
import { silenceQueries } from '../../ui/terminal/silence-queries';
import { letProgramsCopy, pastedIn, selectedText, type Pasted } from './clipboard';
import { Feed } from './feed';
import { GpuRenderer } from './gpu';
import { routeKeys } from './keys';
import { addLinks } from './links';

const RESIZE_DELAY_MS = 50;
const JUST_USED_MS = 3_000;
// A snapshot cannot tell xterm.js whether the program wants these, so the cockpit's side sends them.
const FOCUS_REPORTS = ['\x1b[I', '\x1b[O'];

/** One panel's xterm.js. Making one takes longer than all the rest of a switch, so it shows one session after another. */
export class TerminalView {
  readonly xterm: Terminal;
  /** Sends `screen` whenever all that is shown has been replaced. */
  readonly events = new EventTarget();
  readonly #fit = new FitAddon();
  readonly #gpu: GpuRenderer;
  readonly #resizes: ResizeObserver;
  readonly #disposal = new AbortController();
  readonly #forgetHeldKey: () => void;
  #feed: Feed | undefined;
  #usedAt = -Infinity;
  #resizeTimer: number | undefined;

  constructor(
    private readonly container: HTMLElement,
    private readonly cockpit: Client,
    { theme, fontFamily, fontSize }: Appearance,
  ) {
    const xterm = (this.xterm = new Terminal({
      theme,
      fontFamily,
      fontSize,
      scrollback: SCROLLBACK_LINES,
      // Keeps a program that assumes a dark background readable on a light one.
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      allowProposedApi: true,
    }));
    xterm.loadAddon(this.#fit);
    registerWidthRules(xterm.unicode);
    silenceQueries(xterm);
    addLinks(xterm, () => this.#feed?.sessionId ?? '');
    letProgramsCopy(xterm, () => performance.now() - this.#usedAt < JUST_USED_MS);
    xterm.open(container);
    xterm.onData((keys) => FOCUS_REPORTS.includes(keys) || this.#type(keys, 'utf8'));
    xterm.onBinary((keys) => this.#type(keys, 'latin1'));
    this.#forgetHeldKey = routeKeys(xterm);
    this.#gpu = new GpuRenderer(xterm, () => this.#fitToContainer());
    this.#resizes = new ResizeObserver(() => {
      clearTimeout(this.#resizeTimer);
      this.#resizeTimer = setTimeout(() => this.#fitToContainer(), RESIZE_DELAY_MS);
    });
    this.#resizes.observe(container);
    this.#listen();
  }

  /** Returns a function that stops showing the session. */
  show(sessionId: SessionId): () => void {
    const feed = (this.#feed = new Feed(this.xterm, this.cockpit, sessionId, this.#fittingSize(), this.events));
    this.#forgetHeldKey();
    this.#usedAt = -Infinity;
    if (document.hasFocus() && this.container.contains(document.activeElement)) feed.setFocused(true);
    return () => feed.close();
  }

  setAppearance({ renderer, ...options }: Appearance): void {
    this.xterm.options = options;
    this.#gpu.choose(renderer);
    this.#fitToContainer();
  }

  /** Pastes into the session shown now, even if the panel switches while the clipboard is read. */
  async paste(reading: Pasted | Promise<Pasted>): Promise<void> {
    const feed = this.#feed;
    if (!feed?.isLive) return;
    const { name: view, sessionId } = feed;
    // Text is sent at once, ahead of any key that follows.
    const pasted = reading instanceof Promise ? await reading : reading;
    if ('text' in pasted) {
      await this.cockpit.call('terminal.paste', { view, text: pasted.text });
    } else if (pasted.files.length > 0) {
      const paths = await Promise.all(pasted.files.map((file) => pathOf(file, sessionId)));
      await this.cockpit.call('terminal.paste-paths', { view, paths });
    }
    this.xterm.scrollToBottom();
  }

  dispose(): void {
    this.#disposal.abort();
    this.#resizes.disconnect();
    clearTimeout(this.#resizeTimer);
    this.#feed?.close();
    this.#gpu.dispose();
    this.xterm.dispose();
  }

  #listen(): void {
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      handle: (event: HTMLElementEventMap[Type]) => void,
    ): void => this.container.addEventListener(type, handle, { capture: true, signal: this.#disposal.signal });
    // Only the cockpit's side knows whether the program wants a paste in brackets.
    on('paste', (event) => {
      event.preventDefault();
      event.stopPropagation();
      attempt(() => this.paste(pastedIn(event)));
    });
    on('copy', (event) => {
      event.preventDefault();
      event.stopPropagation();
      if (this.xterm.hasSelection()) event.clipboardData?.setData('text/plain', selectedText(this.xterm));
    });
    on('focusin', () => {
      // Another view may have resized it meanwhile.
      this.#fitToContainer();
      this.#feed?.setFocused(true);
    });
    on('focusout', () => {
      this.#forgetHeldKey();
      this.#feed?.setFocused(false);
    });
    on('contextmenu', (event) => {
      if (this.xterm.modes.mouseTrackingMode === 'none' || event.shiftKey) return;
      event.preventDefault();
      event.stopPropagation();
    });
    for (const type of ['keydown', 'pointerup'] as const) on(type, () => (this.#usedAt = performance.now()));
  }

  #type(keys: string, encoding: 'utf8' | 'latin1'): void {
    if (this.#feed?.isLive) this.cockpit.notify('terminal.write', { view: this.#feed.name, keys, encoding });
  }

  #fittingSize(): TerminalSize {
    const { cols, rows } = this.#fit.proposeDimensions() ?? this.xterm;
    const within = (count: number, least: number): number => Math.min(Math.max(count || 0, least), 1000);
    return { cols: within(cols, 20), rows: within(rows, 5) };
  }

  #fitToContainer(): void {
    this.#feed?.resize(this.#fittingSize());
  }
}
