import { build } from 'esbuild';
import { ROOT } from './shell.mjs';

/**
 * Runs a module that imports our TypeScript, and gives its default export.
 * @returns {Promise<unknown>}
 */
export async function evaluate(/** @type {string} */ source) {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: ROOT },
    bundle: true,
    format: 'esm',
    write: false,
  });
  /** @type {unknown} */
  const loaded = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0]?.text ?? '').toString('base64')}`
  );
  return /** @type {{ default: unknown }} */ (loaded).default;
}
