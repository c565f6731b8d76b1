name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # This image has Google Chrome, Firefox and PostgreSQL.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.lock
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
          cache-dependency-path: web/package-lock.json
      - uses: actions/cache@v5
        with:
          path: .cache/runtime
          key: runtime-${{ hashFiles('scripts/**', 'web/package-lock.json') }}
      # `make test` installs system packages only as root.
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends webkit2gtk-driver xvfb
      - run: .ci/run
