PYTHON ?= python3
BIN := .venv/bin
# Every test runs on the machine code that users get. These run again with every index of our own code checked.
KERNEL_TESTS := tests/sim/jit/test_bounds.py tests/sim/engine tests/sim/games tests/strategies/built_in

.PHONY: demo test lint bench

demo: .venv/installed
	$(BIN)/insidelane checkup fast111 --seed 1

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadfile
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n auto --dist loadfile $(KERNEL_TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
