name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Everything, with real editors, servers and agent hosts. As root, the scripts install those themselves.
  linux:
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm
      options: --privileged # bubblewrap needs to create namespaces
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
        if: github.event_name != 'schedule'
      # Hosts change every week, whatever happens here.
      - run: scripts/test hosts --newest
        if: github.event_name == 'schedule'

  # The main job as a new user runs it, and the tests that need no Unix terminal or server.
  portable:
    if: github.event_name != 'schedule'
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
