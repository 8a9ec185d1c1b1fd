// Builds `wheelhouse` so that a command loads no schema, and of the declarations only its own feature's.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import * as zod from 'zod';
import { evaluate } from './evaluate.mjs';
import { ROOT } from './shell.mjs';

/** @typedef {import('esbuild').BuildOptions} BuildOptions */
/** @typedef {import('esbuild').Plugin} Plugin */

/** What the CLI loads only on demand: the commands that need schemas or the cockpit's code, and system calls. */
const ON_DEMAND = {
  'main/entry/cli': ['serve', 'service', 'doctor', 'attach', 'follow-events', 'pipe'],
  'main/platform': ['win32', 'darwin', 'command-line'],
};

/** The entry points for those. They are built with the app, and share its chunks. */
export const CLI_PARTS = Object.fromEntries(
  Object.entries(ON_DEMAND).flatMap(([folder, names]) => names.map((name) => [`cli-${name}`, `${folder}/${name}.ts`])),
);

/** @type {Record<string, string>} */
const BUILT_ELSEWHERE = {
  ...Object.fromEntries(Object.keys(CLI_PARTS).map((part) => [part.replace('cli-', './'), `./${part}.mjs`])),
  '../mcp/main': './mcp.mjs',
  '../hook/main': './hook.mjs',
};

/** The file that declares each feature's commands. */
const DECLARATIONS = [
  { feature: 'cockpit', file: './shared/protocol/cockpit' },
  ...readdirSync(join(ROOT, 'shared/features'), { withFileTypes: true })
    .filter((each) => each.isDirectory())
    .map(({ name }) => ({ feature: name, file: `./shared/features/${name}/feature` })),
];

/** @typedef {{ feature: string, file: string, contract: string, usages: Record<string, unknown> }} Feature */

const READ_DECLARATIONS = `
  import { CATALOG, usageOf } from './main/entry/cli/catalog';
  ${DECLARATIONS.map(({ file }, index) => `import * as m${index} from '${file}';`).join('\n')}
  const modules = [${DECLARATIONS.map((_, index) => `m${index}`).join()}];
  const features = ${JSON.stringify(DECLARATIONS)}.map((each, index) => {
    const contract = Object.keys(modules[index]).find((name) => name.endsWith('Contract'));
    const names = CATALOG.names.filter((name) => name in modules[index][contract].commands);
    return { ...each, contract, usages: Object.fromEntries(names.map((name) => [name, usageOf(name)])) };
  });
  export default { catalog: CATALOG, features };`;

/** Few commands use these modules of Node's, so each loads when it is first used. */
const CLI_BANNER = `'use strict';
const ownUrl = require('node:url').pathToFileURL(__filename).href;
require = (name) => /^node:(crypto|child_process|.*\\/promises)$/.test(name)
  ? new Proxy({}, { get: (_, key) => module.require(name)[key] })
  : module.require(name);`;

/** In place of zod: a declaration loads at once, and a printer that then uses a schema fails instead of guessing. */
const INERT_ZOD = `
  let isLoaded = false;
  queueMicrotask(() => (isLoaded = true));
  function get(_, key) {
    if (isLoaded) throw new Error('A printer used a schema, and the CLI has none.');
    return key === Symbol.iterator ? () => [].values() : key === Symbol.toPrimitive ? () => '' : inert;
  }
  const inert = new Proxy(() => inert, { get });
  export { ${Object.keys(zod)
    .map((name) => `inert as ${name}`)
    .join()} };`;

/**
 * Gives the imports that match a filter, or `only` those of one kind, this source instead.
 * @returns {Plugin}
 */
function replacing(
  /** @type {RegExp} */ filter,
  /** @type {(path: string) => string} */ source,
  /** @type {string} */ only = '',
) {
  const namespace = filter.source.replace(/\W/g, '');
  return {
    name: namespace,
    setup(plugin) {
      plugin.onResolve({ filter }, ({ path, kind }) => (only && kind !== only ? null : { path, namespace }));
      plugin.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: source(path), resolveDir: ROOT }));
    },
  };
}

/** @type {Plugin} */
const keepLight = {
  name: 'keep-light',
  setup(plugin) {
    plugin.onResolve({ filter: /./ }, ({ path, kind }) => {
      if (path === 'zod') return { errors: [{ text: 'The CLI must not load zod. See scripts/cli-bundle.mjs.' }] };
      return kind === 'dynamic-import' && BUILT_ELSEWHERE[path]
        ? { path: BUILT_ELSEWHERE[path], external: true }
        : null;
    });
  },
};

export async function bundleCli(/** @type {BuildOptions & { outdir: string }} */ forNode) {
  const { catalog, features } = /** @type {{ catalog: unknown, features: Feature[] }} */ (
    await evaluate(READ_DECLARATIONS)
  );
  const folder = join(forNode.outdir, 'commands');
  const owners = Object.fromEntries(features.map(({ feature, usages }) => [feature, Object.keys(usages)]));
  const builtCatalog = `
    export const CATALOG = ${JSON.stringify(catalog)};
    const OWNERS = Object.entries(${JSON.stringify(owners)});
    const load = (name, ending) => module.require('./commands/' + OWNERS.find(([, names]) => names.includes(name))[0] + ending);
    export const usageOf = (name) => load(name, '.json')[name];
    export const formOf = (name) => load(name, '.js').contract.commands[name].cli;`;
  const contractIn = (/** @type {string} */ path) => {
    const { contract, file } = features.find(({ feature }) => path === `contract:${feature}`) ?? {};
    return `export { ${contract} as contract } from '${file}';`;
  };

  /** @type {BuildOptions} Node's loader for ES modules would add a fifth of its start-up time. */
  const commonJs = { ...forNode, format: 'cjs', outExtension: {}, minifyIdentifiers: true, banner: {} };
  await Promise.all([
    build({
      ...commonJs,
      entryPoints: { cli: 'main/entry/cli/main.ts' },
      define: { 'import.meta.url': 'ownUrl' },
      banner: { js: CLI_BANNER },
      plugins: [
        replacing(/^\.\/catalog$/, () => builtCatalog),
        // Otherwise an import of it copies each of its properties.
        replacing(/^node:process$/, () => 'export default process;', 'import-statement'),
        keepLight,
      ],
    }),
    build({
      ...commonJs,
      outdir: folder,
      entryPoints: Object.fromEntries(features.map(({ feature }) => [feature, `contract:${feature}`])),
      plugins: [
        replacing(/^contract:/, contractIn),
        replacing(/^zod$/, () => INERT_ZOD),
        // The cockpit's own contract takes only schemas from the others.
        replacing(/^\.\.\/features$/, () => 'export const CONTRACTS = [];'),
      ],
    }),
  ]);
  for (const { feature, file, usages } of features) {
    writeFileSync(join(folder, `${feature}.json`), JSON.stringify(usages));
    if (/(?<!JSON|Date)\.(parse|safeParse)\(/.test(readFileSync(join(folder, `${feature}.js`), 'utf8')))
      throw new Error(`The contract in ${file} parses with a schema, and the CLI has none.`);
  }
  // Installed launchers and services name `cli.js`, so it cannot be `cli.cjs`.
  writeFileSync(join(forNode.outdir, 'package.json'), '{ "type": "commonjs" }\n');
  chmodSync(join(forNode.outdir, 'cli.js'), 0o755);
}
