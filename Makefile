PYTHON ?= python3
SEED ?= 0
PROGRAMS ?= 1000
BIN := .venv/bin

.PHONY: report test quick lint fuzz benchmark strength verdicts findings

report: .venv/installed
	$(BIN)/evenhand report manresa

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup

quick: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup -m "not slow"

lint: .venv/installed-dev .venv/typed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

fuzz: .venv/installed-dev
	$(BIN)/python -m tests.fuzz.comparing $(SEED) $(PROGRAMS)

benchmark: .venv/installed-benchmark
	$(BIN)/python -m benchmarks

strength: .venv/installed-benchmark
	$(BIN)/python -m benchmarks.strength

verdicts: .venv/installed
	$(BIN)/python -m benchmarks.verdicts

findings: .venv/installed
	$(BIN)/python -m benchmarks.findings

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(0 if sys.version_info >= (3, 11) else 'Evenhand needs Python 3.11 or later: try make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

.venv/typed: | $(BIN)/pip
	mkdir $@ && ln -s ../.. $@/evenhand

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@ .venv/installed
