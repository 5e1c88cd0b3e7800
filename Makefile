PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
INSTALL ?= $(BIN)/pip install

.PHONY: run test lint bench screenshot lock

run: $(READY)
	@$(BIN)/glassdesk

test: $(READY)
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks $(ONLY)

screenshot: $(READY)
	$(BIN)/python -m benchmarks.screenshot docs/desk.svg

# Rewrites the pins from what is installed. Local build tags are dropped so that the pins suit any platform.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > requirements.lock

# torch goes first and alone, so that a build already at hand is the one that gets used.
$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Glassdesk needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing. The first time takes a few minutes."
	$(BIN)/pip install -q $$(grep '^torch==' requirements.lock)
	$(INSTALL) -q -c requirements.lock -e '.[dev]'
	$(BIN)/python -m compileall -q glassdesk
	@touch $@
