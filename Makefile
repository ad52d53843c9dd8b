PYTHON ?= python3
DIR ?= .
BIN := .venv/bin

.PHONY: run test lint servers screenshots conformance soak bench trials docs clean

run: .venv/ready
	@$(BIN)/lspdeck "$(DIR)"

test: .venv/dev-ready servers
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

servers: .tools/ready

screenshots: .venv/dev-ready servers
	$(BIN)/python -m scripts.screenshots

conformance: .venv/dev-ready servers
	$(BIN)/python -m scripts.conformance $(ARGS)

soak: .venv/dev-ready servers
	$(BIN)/python -m tests.soak $(ARGS)

bench: .venv/dev-ready servers
	$(BIN)/python -m scripts.bench $(ARGS)

trials: .venv/dev-ready servers
	$(BIN)/python -m scripts.trials $(ARGS)

docs: .venv/dev-ready
	$(BIN)/python -m scripts.reference
	$(BIN)/lspdeck config schema > docs/settings.schema.json

clean:
	rm -rf .venv .tools dist

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/dev-ready: .venv/ready
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@touch $@

.tools/ready: scripts/test-servers.sh
	PYTHON="$(PYTHON)" sh scripts/test-servers.sh
	@touch $@
