name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # scripts/test installs Debian's Chromium, which Ubuntu has only as a snap.
    container:
      image: debian:bookworm
      options: --init --shm-size 2g
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/test

  laptop:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install, as the README says
        run: python -m pip install .
      - name: Play a game of bots
        run: gaze play --headless --seed 1 --json
      - name: Make a kit
        run: gaze kit --country GB --out kit
