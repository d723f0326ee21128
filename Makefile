PYTHON ?= python3
STUDY ?= demo
BIN := $(if $(filter Windows_NT,$(OS)),.venv/Scripts,.venv/bin)

.PHONY: install report lab test lint notebooks benchmark

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

report: install
	$(BIN)/bnlab report "$(STUDY)"

lab: install
	$(BIN)/bnlab lab "$(STUDY)"

test: install
	$(BIN)/python -m pytest -n 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: install
	$(BIN)/python scripts/refresh_notebooks.py

benchmark: install
	$(BIN)/python -m benchmarks
