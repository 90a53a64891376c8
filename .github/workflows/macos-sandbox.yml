name: macOS sandbox

# The sandbox for macOS is opt-in until this passes. It runs the same behaviour tests as Linux does.
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: macos-latest
    timeout-minutes: 30
    env:
      PI_SANDBOX_MACOS: "1"
      # A sandbox that does not start fails the tests, rather than skipping them.
      PI_REQUIRE_SANDBOX: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: brew install bash
      - run: npm run setup
      - run: npm run pnpm -- --filter @pi-permissions/sandbox test
