name: Package
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
          cache: npm
      # The audio addon is compiled at install, and npm leaves it out silently if that fails.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev
      - run: npm ci
      - run: npm ls naudiodon2
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: turnscope-${{ runner.os }}
          path: release/turnscope-*
          if-no-files-found: error
