name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The tests take some readers from Debian 12's packages.
  all:
    name: Lints and tests
    runs-on: ubuntu-latest
    container: rust:bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: |
          git config --global --add safe.directory "$PWD"
          rustup component add clippy rustfmt
          apt-get update && apt-get install --yes python3-venv
      - run: .ci/run

  # The matrix as downstream repositories get it.
  matrix:
    uses: ./.github/workflows/matrix.yml
    with:
      command: cargo run --locked --example tour
      scripts-repository: ${{ github.repository }}
      scripts-ref: ${{ github.sha }}
