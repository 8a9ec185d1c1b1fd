// Packs the unpacked Linux app with Debian's own tool. electron-builder would download a Ruby program for that.
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run, runStep, tryRun } from './shell.mjs';

/** @type {unknown} */
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const { version, description } = /** @type {{ version: string, description: string }} */ (manifest);
const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;
const PROGRAM = 'wheelhouse-desktop';

export const UNPACKED = join(
  ROOT,
  'release',
  process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
);
export const DEB = join(ROOT, 'release', `wheelhouse-${version}-linux-${ARCHITECTURE}.deb`);

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=Wheelhouse
Comment=${description}
Exec=${PROGRAM}
Icon=${PROGRAM}
StartupWMClass=Wheelhouse
Categories=Development;
`;

// In Debian's order of versions, only a tilde puts a pre-release first.
const CONTROL = `Package: wheelhouse
Version: ${version.replace('-', '~')}
Architecture: ${ARCHITECTURE}
Maintainer: Wheelhouse
Section: devel
Priority: optional
Depends: libgtk-3-0t64 | libgtk-3-0, libasound2t64 | libasound2, libnss3, libgbm1, libudev1, libnotify4, xdg-utils
Recommends: tmux (>= 3.3a), git, openssh-client
Description: ${description}
`;

/** @returns {Promise<void>} */
export async function buildDeb() {
  const tree = mkdtempSync(join(ROOT, 'release', 'deb-'));
  process.on('exit', () => rmSync(tree, { recursive: true, force: true }));
  /**
   * @param {string} path
   * @returns {string} Its place in the package, whose folder then exists.
   */
  function place(path) {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  }
  cpSync(UNPACKED, place('opt/Wheelhouse'), { recursive: true });
  symlinkSync(`/opt/Wheelhouse/${PROGRAM}`, place(`usr/bin/${PROGRAM}`));
  writeFileSync(place(`usr/share/applications/${PROGRAM}.desktop`), DESKTOP_ENTRY);
  cpSync(join(ROOT, 'assets/icon.svg'), place(`usr/share/icons/hicolor/scalable/apps/${PROGRAM}.svg`));
  const kilobytes = parseInt(tryRun(['du', '-sk', tree]) ?? '0');
  writeFileSync(place('DEBIAN/control'), `${CONTROL}Installed-Size: ${kilobytes}\n`);
  run(['chmod', '-R', 'u=rwX,go=rX', tree]);
  // Where user namespaces are restricted, as on Ubuntu 24.04, Chromium's sandbox starts through this helper.
  chmodSync(place('opt/Wheelhouse/chrome-sandbox'), 0o4755);
  await runStep('Packing the deb', ['dpkg-deb', '--root-owner-group', '-Zxz', '-z2', '--build', tree, DEB]);
}
