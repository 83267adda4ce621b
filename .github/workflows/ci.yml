name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11", run: bash .ci/run }
          - { os: ubuntu-latest, python: "3.14", run: python run.py test }
          - { os: macos-latest, python: "3.13", run: python run.py test }
          - { os: windows-latest, python: "3.11", run: python run.py test }
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements*.txt
      - run: ${{ matrix.run }}
