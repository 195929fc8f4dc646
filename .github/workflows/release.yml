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
          - os: windows-2022
          # A Linux build runs on systems as new as the one that made it, so it is made in Debian 12.
          - os: ubuntu-latest
            container: python:3.11-bookworm
          - os: macos-15
            untried: true
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    continue-on-error: ${{ matrix.untried || false }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.11.9"
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: python -c "import linreg_gui, os; assert os.environ['GITHUB_REF_NAME'] == 'v' + linreg_gui.__version__"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          read -ra packages < <(python -c "from linreg_gui.gui.runtime.system_libraries import *; print(DRAWING, X11)")
          apt-get update
          apt-get install --yes fonts-dejavu-core "${packages[@]}"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --no-progress --yes
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Test on the pinned packages
        # The reference answers are not in the repository, and without CI set their tests are skipped.
        run: env -u CI python packaging/build.py --test -q
      - name: Build and check
        run: python packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ runner.os }}
          path: dist/Linreg-*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: screenshots-${{ runner.os }}
          path: build/*/check

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum Linreg-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" Linreg-* SHA256SUMS --draft --title "Linreg ${GITHUB_REF_NAME#v}" \
            --notes "CHANGELOG.md lists the changes."
