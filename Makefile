PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo lint test

install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/cacheledger demo

test: install
	$(BIN)/pytest --numprocesses auto --dist loadfile

# sqlfluff compiles the models, for which dbt needs a workspace.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/cacheledger init --dir target/lint > /dev/null
	CACHELEDGER_DIR=target/lint $(BIN)/sqlfluff lint models tests/dbt
