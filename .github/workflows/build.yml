name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: bash .ci/run

  executable:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The executable needs a C library no older than the one that it was built on.
          - system: ubuntu-22.04
            python: xvfb-run --server-args='-screen 0 1440x900x24 -noreset' .venv/bin/python
            command: dist/finetti/finetti
          - system: windows-latest
            python: .venv/Scripts/python
            command: dist/finetti/finetti-console.exe
          - system: macos-latest
            python: .venv/bin/python
            command: dist/Finetti.app/Contents/MacOS/finetti
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build
        run: python start.py build
      - name: Install the test tools
        run: python start.py test --version
      - name: Run the reference cases and open the window
        env:
          FINETTI_COMMAND: "'${{ github.workspace }}/${{ matrix.command }}'"
        run: ${{ matrix.python }} -m pytest .ci tests/test_reference.py
      - uses: actions/upload-artifact@v4
        with:
          name: finetti-${{ runner.os }}
          path: dist/finetti-*
          if-no-files-found: error
