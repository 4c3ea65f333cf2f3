name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        processor: [x86_64, aarch64]
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./dev release ${{ matrix.processor }}
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.processor }}
          path: build/release/packages/
          if-no-files-found: error

  # On real processors, in the oldest system that the packages are for.
  try:
    needs: build
    strategy:
      matrix:
        include:
          - {processor: x86_64, runner: ubuntu-24.04}
          - {processor: aarch64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    container: almalinux:8
    timeout-minutes: 15
    defaults:
      run:
        shell: bash
    steps:
      - run: dnf install -y gcc-c++ git gzip python3.11-pip tar
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: packages-${{ matrix.processor }}
      - name: Install the wheel and the tarball
        run: |
          python3.11 -m venv /opt/wheel
          /opt/wheel/bin/pip install ./*.whl
          mkdir /opt/tarball
          tar -xf ./*.tar.gz -C /opt/tarball --strip-components 1
      - name: Expect a confirmed finding from each
        run: |
          for prefix in /opt/wheel /opt/tarball; do
            "$prefix/bin/cuda-index-lint" --no-cache --fail-on=never --verify=cpu \
              tests/analysis/data/programs/textbook/vector-sum-tail.bad.cu | tee report
            grep -q '^verified on the CPU' report
          done

  draft:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: packages-*
          merge-multiple: true
      - name: Draft a release with the packages and their checksums
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes '' ./*
