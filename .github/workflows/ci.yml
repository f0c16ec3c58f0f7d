name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - run: .ci/run

  release:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older C library, so that the binary runs on more systems.
          - { os: ubuntu-22.04, name: linux, binary: fieldscope }
          - { os: windows-latest, name: windows, binary: fieldscope.exe }
          - { os: macos-latest, name: macos, binary: fieldscope }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked
      - run: target/release/fieldscope list
      # An artifact loses its files' permissions, and an archive keeps them.
      - run: tar -czf fieldscope-${{ matrix.name }}.tar.gz LICENSE-APACHE LICENSE-MIT assets/fonts/OFL.txt -C target/release ${{ matrix.binary }}
      - uses: actions/upload-artifact@v4
        with:
          name: fieldscope-${{ matrix.name }}
          path: fieldscope-${{ matrix.name }}.tar.gz
          if-no-files-found: error
