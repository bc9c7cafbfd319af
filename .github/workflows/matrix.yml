# Runs a command on every supported LLVM, in each pointer mode, in the calling repository.
# docs/testing.md shows how to call it.
name: LLVM matrix

on:
  workflow_call:
    inputs:
      command:
        description: The shell command to run in each cell.
        type: string
        default: cargo test
      versions:
        description: The major versions of LLVM, as a JSON array.
        type: string
        default: "[14, 15, 16, 17, 18, 19, 20, 21, 22]"
      shim:
        description: The major version of LLVM that the crate pins, to run it through the shim.
        type: string
        default: ""
      working-directory:
        description: The folder of the crate, if it is not the repository's root.
        type: string
        default: .
      scripts-repository:
        description: The OWNER/NAME of the llvm-compat repository, whose ci/matrix is run.
        type: string
        required: true
      scripts-ref:
        description: The branch, tag or commit of that repository.
        type: string
        default: ""

permissions:
  contents: read

jobs:
  llvm:
    name: LLVM ${{ matrix.version }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        version: ${{ fromJSON(inputs.versions) }}
    steps:
      - uses: actions/checkout@v4
        with:
          path: crate
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ inputs.scripts-repository }}
          ref: ${{ inputs.scripts-ref }}
          # The shim's program is built from the rest.
          sparse-checkout: ${{ !inputs.shim && 'ci' || '' }}
          path: llvm-compat
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Run each pointer mode
        # Typed pointers end with 16, and opaque ones start with 15.
        if: ${{ !inputs.shim || (inputs.shim == '14' && matrix.version <= 16) || (inputs.shim != '14' && matrix.version >= 15) }}
        working-directory: crate/${{ inputs.working-directory }}
        env:
          VERSION: ${{ matrix.version }}
          GUEST: ${{ inputs.shim }}
          COMMAND: ${{ inputs.command }}
        run: |
          "$GITHUB_WORKSPACE/llvm-compat/ci/matrix" ${GUEST:+--shim "$GUEST"} "$VERSION" -- \
            bash -euo pipefail -c "$COMMAND"
