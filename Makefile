PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
# pip leaves an editable package uncompiled, and Python may be set not to cache bytecode.
COMPILE := $(BIN)/python -m compileall -q bot handlers

.PHONY: run test docs lock

# Serves Slack if its tokens are set, and otherwise chats about Footnote's own docs.
run: .venv/.run
	@$(BIN)/footnote start

# Three test processes keep two cores busy, since many tests wait on a server.
test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 3 --dist worksteal

docs: .venv/.test
	$(BIN)/python -m tests.reference_pages

# Pins what .venv holds now.
lock: .venv/.test
	$(BIN)/pip freeze --exclude footnote | sed 's/+cpu$$//' > constraints.txt

# Linux's default torch brings gigabytes of CUDA, so the CPU build is preferred where it is reachable.
.venv/.torch: constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Footnote needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	@echo "Installing into .venv. The first time takes a few minutes." >&2
	@$(PYTHON) -m venv .venv
	@$(INSTALL) --no-deps --retries 0 --extra-index-url https://download.pytorch.org/whl/cpu torch
	@touch $@

.venv/.run: .venv/.torch pyproject.toml
	@$(INSTALL) --editable .
	@$(COMPILE)
	@touch $@

.venv/.test: .venv/.torch pyproject.toml
	@$(INSTALL) --editable '.[dev]'
	@$(COMPILE)
	@touch $@ .venv/.run
