name: Test and build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  # The whole suite needs Linux: its sandboxes use /proc, and one agent is pinned for Linux only.
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - name: Install system packages
        run: |
          sudo apt-get update
          sudo apt-get install -y tmux zsh vim less htop faketime openssh-server xvfb xauth
      - name: Let Chromium's sandbox make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm test
        env:
          WHEELHOUSE_REQUIRE_ELECTRON: '1'
      - run: npm run test:long
        env:
          WHEELHOUSE_REQUIRE_ELECTRON: '1'
      - run: npm run test:install

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - name: Test the code that needs no other program
        run: >-
          npx vitest run --project=unit shared/ renderer/ main/entry/desktop/ main/features/background/schedules/
          main/features/background/runs/ main/core/turns/ main/remote/hosts/ main/terminals/holder/
          main/foundation/clock/ reader.test
      - name: Check that the native modules load
        run: node -e "require('node-pty'); require('koffi'); new (require('better-sqlite3'))(':memory:')"
      - uses: actions/upload-artifact@v4
        with:
          name: wheelhouse-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.dmg
            release/*.exe
            release/*.AppImage
            release/*.deb
