PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo lint test test-slow test-dbt test-bi test-recipes test-trino bench bench-capture

install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q ingest
	touch $@

demo: install
	$(BIN)/cacheledger demo

test: install
	$(BIN)/pytest --numprocesses auto --dist loadfile -m "not slow"

# Killed runs, readers during many publishes, and the like.
test-slow: install
	$(BIN)/pytest --numprocesses auto --dist loadfile -m slow

# Plain dbt, on its own and as a package, in the pinned version and in later ones.
test-dbt: install .venv-dbt112/.upgraded .venv-fusion/.installed
	$(BIN)/pytest --numprocesses auto tests/plain_dbt

.venv-dbt112/.upgraded: .venv-dbt112/.installed
	$(@D)/bin/pip install --quiet --disable-pip-version-check --no-deps dbt-core==1.12.8
	touch $@

# Each BI tool has its own environment, because their dependencies clash with ours.
test-bi: install .venv-superset/.installed .venv-metricflow/.installed .venv-duckdb1/.installed
	$(BIN)/pytest tests/bi

# The recipes of docs/capture.md, with the real libraries. It needs npm.
test-recipes: install .venv-langchain/.installed .venv-litellm/.installed target/typescript/.installed
	$(BIN)/pytest tests/recipes

target/typescript/.installed: tests/recipes/package.json
	mkdir -p $(@D)
	cp $< $(@D)
	npm install --silent --prefix $(@D)
	touch $@

vpath %.txt tests/bi tests/plain_dbt tests/recipes
.PRECIOUS: .venv-%/.installed
.venv-%/.installed: %.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

# Starts a coordinator and a worker on loopback. It needs micromamba, 2 GB of disk and 10 GB of memory.
test-trino: .venv-trino/.installed target/trino/server/.installed
	.venv-trino/bin/pytest tests/trino

.venv-trino/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[trino]' pytest
	touch $@

target/trino/server/.installed:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(@D) --override-channels --channel conda-forge trino-server=434
	touch $@

# sqlfluff compiles the models, for which dbt needs a workspace.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/cacheledger init --dir target/lint > /dev/null
	CACHELEDGER_DIR=target/lint $(BIN)/sqlfluff lint models tests/dbt

# For a part of it: make bench SUITES="2gb 10m". It needs npm, for ccusage.
bench: install
	$(BIN)/python -m compileall -q ingest
	$(BIN)/python benchmarks/compare.py $(SUITES)
	$(if $(SUITES),,$(BIN)/python benchmarks/readers.py)
	$(if $(SUITES),,$(BIN)/python benchmarks/fingerprints.py)
	$(if $(SUITES),,$(BIN)/python benchmarks/cloud_bill.py)

bench-capture: install
	$(BIN)/python benchmarks/capture.py
