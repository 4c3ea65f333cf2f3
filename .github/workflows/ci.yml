name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install Git
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build, test and lint
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run
      - name: Package
        run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/
          if-no-files-found: error

  # The tarball and the action, on systems other than the one that built them.
  try:
    needs: build
    strategy:
      matrix:
        system: [ubuntu-22.04, ubuntu-24.04]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - run: mv cuda-index-lint-*.tar.gz package.tar.gz
      - id: lint
        uses: ./
        continue-on-error: true
        with:
          package: package.tar.gz
          paths: tests/analysis/data/programs/textbook/vector-sum-tail.bad.cu
          format: text
          args: --verify=cpu
      - name: Expect a finding
        env:
          EXIT_CODE: ${{ steps.lint.outputs.exit-code }}
        run: test "$EXIT_CODE" = 1
