PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --constraint constraints.txt
export TRANSFORMERS_4 := .venv/transformers-4

.PHONY: run test lint format wheel

run: .venv/installed
	$(BIN)/carrylab app $(ARGS)

test: lint $(TRANSFORMERS_4)/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed-dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

wheel: .venv/installed-dev
	$(BIN)/python -m build --wheel --no-isolation

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Carry Lab needs Python 3.11 or later; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml requirements.txt constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/installed

$(TRANSFORMERS_4)/installed: tests/transformers-4.txt | $(BIN)/pip
	rm -rf $(@D)
	$(BIN)/pip install --no-deps --target $(@D) --requirement $<
	touch $@
