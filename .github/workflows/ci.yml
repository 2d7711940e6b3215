name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  DOTNET_CLI_TELEMETRY_OPTOUT: "1"
  DOTNET_NOLOGO: "1"

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: ${{ startsWith(matrix.os, 'ubuntu') && 90 || 45 }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          # The packages' version comes from the tags.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      # As root, because the cluster's tests make network namespaces.
      - name: Every check
        if: runner.os == 'Linux'
        run: sudo --preserve-env env "PATH=$PATH" bash .ci/run
      # The other checks need Debian's packages, or give the same answer on every system.
      - name: Tests
        if: runner.os != 'Linux'
        run: dotnet test
      - name: Templates
        if: runner.os != 'Linux' && !cancelled()
        run: |
          dotnet pack Swarm.sln --output "$RUNNER_TEMP/templates/feed"
          bash .ci/check-templates "$RUNNER_TEMP/templates"
