name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The oldest Node that a fresh clone needs. The install brings the one that pi runs on.
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: runner.os == 'macOS'
        run: brew install bash ripgrep tmux
      - run: bash .ci/run
