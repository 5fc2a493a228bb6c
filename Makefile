# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
# The tests start hundreds of processes, each of which would otherwise compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs wheel-check

demo: .venv/product
	$(BIN)/ontocrawl run --demo
	@echo
	@echo "To use those commands, first run: . $(BIN)/activate"

test: .venv/tools
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/product
	$(BIN)/python docs/generate.py

# Installs the wheel in an environment of its own, and runs the demo away from the checkout.
wheel-check: .venv/tools
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	$(BIN)/python -m build --outdir "$$scratch" . >/dev/null && cd "$$scratch" && \
	$(CURDIR)/$(BIN)/python -m venv env && env/bin/pip install --quiet ./*.whl && \
	env/bin/ontocrawl run --demo && env/bin/ontocrawl query records --store ontocrawl-demo --format csv | grep -q Austen

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/product
