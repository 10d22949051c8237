name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  download:
    strategy:
      matrix:
        system: [windows-latest, macos-latest, ubuntu-24.04]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build
        run: scripts/release --tag "$GITHUB_REF_NAME" --download
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*
          if-no-files-found: error

  release:
    needs: download
    permissions:
      contents: write
    # On ARM, the image's own programs run without an emulator.
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build
        run: >
          scripts/release --tag "$GITHUB_REF_NAME"
          --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - uses: actions/download-artifact@v4
        with:
          path: downloads
          merge-multiple: true
      - name: Add the downloads
        run: (cd downloads && sha256sum -- *) >>dist/SHA256SUMS && mv downloads/* dist
      - name: Upload as a draft, to be published once a Pi and each kind of laptop have started from it
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
