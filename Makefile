# Without PYTHON=, a sound .venv is kept, whichever Python made it.
ifdef PYTHON
MADE := .venv/made-by-$(shell $(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])')
else
PYTHON := python3
MADE := $(firstword $(wildcard .venv/made-by-*) .venv/made-by-python3)
endif
BIN := .venv/bin
# Every test runs on the machine code that users get. `test-all` runs these again with all our own indexes checked.
KERNEL_TESTS := tests/sim/jit/test_bounds.py tests/sim/engine tests/sim/games tests/strategies/built_in

.PHONY: demo test test-all test-platforms lint bench

demo: .venv/installed
	$(BIN)/insidelane checkup fast111 --seed 1

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadfile -m "not slow"

test-all: test
	$(BIN)/pytest -n auto -m slow
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n auto --dist loadfile $(KERNEL_TESTS)

test-platforms: .venv/installed-dev
	$(BIN)/python -m tests.support.platforms

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks.speed

# Apple's own python3 is too old.
$(MADE):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("insidelane needs Python 3.11 or later, and $(PYTHON) is %d.%d. Install a newer one and name it, as in: make demo PYTHON=python3.13" % sys.version_info[:2])'
	$(PYTHON) -m venv --clear .venv
	touch $@

.venv/installed: pyproject.toml $(MADE)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml $(MADE)
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
