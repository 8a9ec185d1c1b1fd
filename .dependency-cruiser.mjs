import { readdirSync } from 'node:fs';

/** The top folders, lowest first. Each may import those before it, and no other may exist. */
const LAYERS = {
  shared: ['lib', 'contract', 'features', 'protocol'],
  main: ['platform', 'foundation', 'terminals', 'agents', 'core', 'features', 'remote', 'app', 'entry'],
  renderer: ['ui', 'data', 'entities', 'app', 'features'],
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layering = Object.entries(LAYERS).flatMap(([root, layers]) => {
  const unlisted = readdirSync(root, { withFileTypes: true }).find(
    (each) => each.isDirectory() && !layers.includes(each.name),
  );
  if (unlisted) throw new Error(`${root}/${unlisted.name} is in no layer. Move it into one of ${layers.join(', ')}.`);
  return layers
    .slice(0, -1)
    .map((layer, index) =>
      forbid(
        'imports-run-down',
        { path: `^${root}/${layer}/` },
        { path: `^${root}/(${layers.slice(index + 1).join('|')})/` },
      ),
    );
});

export default {
  forbidden: [
    ...layering,
    forbid('no-cycle', {}, { circular: true }),
    { ...forbid('no-cycle-between-folders', {}, { circular: true }), scope: 'folder' },
    forbid('shared-stands-alone', { path: '^shared/' }, { path: '^(main|renderer|preload)/' }),
    forbid(
      'main-and-page-stay-apart',
      { path: '^(main|renderer|preload)/' },
      { path: '^(main|renderer|preload)/', pathNot: '^$1/' },
    ),
    forbid('no-node-in-the-page', { path: '^(shared|renderer)/' }, { dependencyTypes: ['core'] }),
    forbid(
      'electron-only-in-desktop',
      { pathNot: '^(main/entry/desktop|preload)/' },
      { path: '^(node_modules/)?electron(/|$)' },
    ),
    forbid(
      'page-features-stay-apart',
      { path: '^renderer/features/([^/]+)/' },
      { path: '^renderer/features/', pathNot: '^renderer/features/$1/' },
    ),
  ],
  options: { exclude: '\\.test\\.ts$', doNotFollow: 'node_modules', tsPreCompilationDeps: true },
};
