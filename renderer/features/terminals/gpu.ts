import type { ITerminalAddon, Terminal } from '@xterm/xterm';
import type { Preferences } from '../../../shared/features/preferences/model';

const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

let hasGpu: boolean | undefined;

/** WebGL in software is slower than the DOM renderer, and takes more memory. */
function probeGpu(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const name: unknown = gl.getParameter(
    gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return !SOFTWARE.test(String(name));
}

/** Draws one terminal with WebGL while that is wanted and works. Otherwise xterm.js draws it with the DOM. */
export class GpuRenderer {
  #choice: Preferences['renderer'] = 'dom';
  #addon: ITerminalAddon | undefined;

  constructor(
    private readonly xterm: Terminal,
    /** The two renderers round a cell's size differently. */
    private readonly onSwitched: () => void,
  ) {}

  choose(choice: Preferences['renderer']): void {
    if (choice === this.#choice) return;
    this.#choice = choice;
    this.#drop();
    // Loaded when idle, so that WebGL does not delay the first screen.
    if (choice !== 'dom') requestIdleCallback(() => void this.#load(choice).catch(() => this.#drop()));
  }

  dispose(): void {
    this.#choice = 'dom';
    this.#release();
  }

  async #load(choice: Preferences['renderer']): Promise<void> {
    if (choice === 'auto' && !(hasGpu ??= probeGpu())) return;
    const { WebglAddon } = await import('@xterm/addon-webgl');
    if (choice !== this.#choice || this.#addon) return;
    const addon = (this.#addon = new WebglAddon());
    addon.onContextLoss(() => this.#drop());
    this.xterm.loadAddon(addon);
    this.onSwitched();
  }

  #drop(): void {
    if (!this.#addon) return;
    this.#release();
    this.onSwitched();
  }

  // Chromium keeps 16 contexts and evicts the oldest, which may be on show while abandoned ones await collection.
  #release(): void {
    const canvases = [...(this.xterm.element?.querySelectorAll('canvas') ?? [])];
    this.#addon?.dispose();
    this.#addon = undefined;
    for (const canvas of canvases) canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext();
  }
}
