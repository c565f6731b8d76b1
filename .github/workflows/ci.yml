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
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
          cache-dependency-path: web/package-lock.json
      - uses: actions/cache@v4
        with:
          path: .cache/runtime
          key: runtime-${{ hashFiles('scripts/**', 'web/package-lock.json') }}
      # `make test` installs system packages only as root.
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends webkit2gtk-driver xvfb
      - run: .ci/run
