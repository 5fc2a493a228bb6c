# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
# The tests start hundreds of processes, each of which would otherwise compile the package again.
unexport PYTHONDONTWRITEBYTECODE
QUICK_TESTS := tests/demo tests/docs/test_sessions.py::test_the_tutorial \
	tests/fulltext tests/learn/test_labels.py tests/text \
	tests/learn/test_review.py::test_the_examples_in_the_manual tests/ontology/io/test_reading.py \
	tests/store/query/test_remote.py tests/web/archive tests/web/test_fetcher.py tests/web/test_robots.py \
	tests/web/render/test_browser.py::test_auto_renders_shells_only_and_shares_their_scripts

.PHONY: demo test lint docs wheel-check lowest-check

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

# Runs the demo, and tests that between them use every dependency, on the oldest versions that pyproject.toml allows.
lowest-check: .venv/tools
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && export VIRTUAL_ENV="$$scratch" && \
	$(BIN)/uv venv --quiet --python $(BIN)/python "$$scratch" && \
	$(BIN)/uv pip install --quiet --resolution lowest-direct --requirements pyproject.toml --extra render && \
	$(BIN)/uv pip install --quiet --editable . html5lib hypothesis pytest pytest-xdist trustme && \
	"$$scratch/bin/pytest" --quiet --numprocesses auto --dist worksteal $(QUICK_TESTS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/product
