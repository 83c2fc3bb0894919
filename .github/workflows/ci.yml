name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Everything, with real editors and servers. As root, the scripts install those themselves.
  linux:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  # The main job as a new user runs it, and the tests that need no Unix terminal or server.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: scripts/start
      - run: python -m pip install --constraint requirements-dev.txt --editable ".[dev]"
      - run: python -m pytest -n auto tests/text tests/store tests/api tests/lsp tests/hook tests/mcp tests/test_packaging.py
        env:
          PYTHONUTF8: "1"
