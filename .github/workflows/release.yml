name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: write
  pull-requests: write

jobs:
  # With changesets waiting, this opens a pull request that versions them. Once that is merged, it publishes.
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          # With this set, the step writes an .npmrc that takes its token from NODE_AUTH_TOKEN.
          registry-url: https://registry.npmjs.org
      - run: bash .ci/run
      - uses: changesets/action@v2
        with:
          version-script: npm run release:version
          publish-script: npm run release:publish
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
