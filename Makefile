# Needs Python 3.11 or later, Node.js 20.19 or later, and make.
PYTHON ?= python3
BIN := .venv/bin
VERIFY :=
SELECT := -m "not slow"

PYTHON_READY := .venv/.installed
NODE_READY := web/node_modules/.package-lock.json
BUILT := grader/static/.built
BUILD_INPUTS := $(shell find web/src scripts -type f -not -name '*.pyc') $(wildcard web/*.ts) \
	$(wildcard grader/runtimes/browser/bundle*.py) LICENSE NOTICES.md

.PHONY: run setup test test-all test-tools lint api-types bench wheel
.NOTPARALLEL:

# Serves the site on http://127.0.0.1:8000. Options go in ARGS, as in `make run ARGS="--port 9000"`.
run: setup
	$(BIN)/grader serve $(ARGS)

setup: $(BUILT)

test: lint test-tools
	$(BIN)/grader verify --strict $(VERIFY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(SELECT)

# `make test`, and the checks that are too slow to run often.
test-all: VERIFY := --runtime both --mutate
test-all: SELECT :=
test-all: test

# Finds or installs Chromium, Firefox, WebKitGTK with Xvfb, and PostgreSQL.
test-tools: setup
	@$(BIN)/python -m scripts.tools

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	@# Every lab has a lab.py, so each is a program of its own.
	for lab in $(dir $(wildcard labs/*/lab.py)); do $(BIN)/mypy $$lab labs/shared || exit; done
	$(BIN)/python -m scripts.api_types --check
	cd web && npm run --silent check

# Writes the page's types again, after a change to the API or the Report.
api-types: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/python -m scripts.api_types

bench: test-tools
	$(BIN)/python -m benchmarks $(ARGS)

wheel: setup
	$(BIN)/python -m hatchling build --target wheel

$(PYTHON_READY): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one, as in: make run PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

$(NODE_READY): web/package-lock.json
	@command -v npm >/dev/null || { echo "Node.js 20.19 or later is needed, with npm."; exit 1; }
	cd web && npm ci --no-audit --no-fund

$(BUILT): $(PYTHON_READY) $(NODE_READY) $(BUILD_INPUTS)
	$(BIN)/python -m scripts.build
	@# For machines that set PYTHONDONTWRITEBYTECODE, where every judge would compile its modules again.
	@$(BIN)/python -m compileall -q -x templates grader
	@touch $@
