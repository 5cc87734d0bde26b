name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  # Every test, with the SIP peers, the virtual audio interface and the window.
  debian:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: node:26-bookworm
      options: --init --shm-size=1g --cap-add=SYS_NICE
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run

  # What needs only Node and Electron. With CI unset, a test whose tools are missing is skipped.
  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
          cache: npm
      - run: npm ci
      - run: npx install-electron
      - run: env -u CI npm test
        shell: bash
