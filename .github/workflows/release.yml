name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build runs on systems as new as the one that made it, so this one is old.
          - { os: ubuntu-22.04, program: build/installers/frozen/tractatus/tractatus }
          - { os: macos-latest, program: build/installers/volume/Tractatus.app/Contents/MacOS/tractatus }
          - { os: windows-latest, program: build/installers/frozen/tractatus/tractatus.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install innosetup --no-progress --yes
      - run: python packaging/bootstrap.py build
      - name: Run the main job with what was built
        env:
          PROGRAM: ${{ matrix.program }}
        run: |
          program=$PWD/$PROGRAM steps=$PWD/packaging/checks/as-user.sh
          HOME=$(mktemp -d)
          if [ "$RUNNER_OS" = Windows ]; then USERPROFILE=$(cygpath -w "$HOME"); export USERPROFILE; fi
          bash "$steps" "$program" connects guards uninstalls
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tractatus* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes tractatus* SHA256SUMS
