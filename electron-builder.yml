appId: app.wheelhouse.desktop
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: assets
publish: null

files:
  - dist
  # Sources, and what is left over from compiling them.
  - '!node_modules/{better-sqlite3,node-pty}/{deps,src,third_party}'
  - '!node_modules/*/build/Release/{obj,obj.target,.deps}'
  - '!node_modules/node-addon-api'
  - '!**/*.pdb'
# The system cannot load a library, or run node-pty's helpers, from inside an archive.
asarUnpack:
  - node_modules/better-sqlite3/**
  - node_modules/node-pty/**
  - node_modules/@koromix/**
# All use Node-API, so one build serves Node and Electron.
npmRebuild: false

electronFuses:
  # Hooks, holders and the CLI run on the app's own binary, so that they need no Node.
  runAsNode: true
  # Hooks inherit an agent's environment, whose NODE_OPTIONS is meant for the user's project.
  enableNodeOptionsEnvironmentVariable: false
  # Otherwise any agent could open a debugger in the running cockpit, with SIGUSR1.
  enableNodeCliInspectArguments: false
  # The app is the archive that was built. macOS and Windows can also check its hash.
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  # The page comes from a scheme of its own.
  grantFileProtocolExtraPrivileges: false
  # The window keeps no cookies, and encrypting none would still ask for the keychain.
  enableCookieEncryption: false
  # Changing a fuse breaks the signature, without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  icon: assets/icon-mac.png
  category: public.app-category.developer-tools
  entitlements: assets/entitlements.plist
  entitlementsInherit: assets/entitlements.plist
  extendInfo:
    NSAppleEventsUsageDescription: Wheelhouse opens a session in Terminal when you ask it to.

win:
  target: nsis
  icon: assets/icon.png

linux:
  # scripts/deb.mjs makes the deb.
  target: AppImage
  icon: assets/icon.png
  # The deb links this name into /usr/bin, and "wheelhouse" is the command line.
  executableName: wheelhouse-desktop
  category: Development
