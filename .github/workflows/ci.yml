name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian 12 has the GCC for which the C header's limits hold.
    container: rust:bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # The compiler of bench/baseline: instruction counts, sizes and stack limits hold only for one.
      - run: rustup default "$(head -n 1 bench/baseline/sizes.tsv | cut -d ' ' -f 2)"
      - run: .ci/run
      - run: cargo xtask package

  minimum-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.88 && rustup target add thumbv6m-none-eabi
      - run: cargo build --locked --workspace --all-features
      - run: cargo build --locked --all-features --target thumbv6m-none-eabi -p sievelet -p sievelet-snapshot

  interface:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: cargo xtask semver
