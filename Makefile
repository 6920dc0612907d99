PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# For example: make run ARGS="--port 9000", or make test ARGS="-k gates"
ARGS ?=
PACKAGES := compliance experimenter fairbridge fbd_engine synthetic
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: run test test-slow test-postgresql lint install-check pins

run: $(VENV)/.run
	@sh .ci/system-packages pdf models
	$(BIN)/fbd serve --demo $(ARGS)

test: $(VENV)/.dev
	@sh .ci/system-packages pdf models
	@$(BIN)/python -m compileall -q $(PACKAGES)
	$(PYTEST) $(ARGS)

# The tests that make test leaves out.
test-slow: $(VENV)/.dev
	@sh .ci/system-packages pdf models browser
	$(PYTEST) -m slow $(ARGS)

# Every test that uses the database, slow or not, on a PostgreSQL server that they start.
test-postgresql: $(VENV)/.dev
	FBD_TEST_DATABASE=postgresql $(PYTEST) -m database $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs the last commit outside the checkout, from a wheel and from a git URL, and uses each.
install-check: $(VENV)/.dev
	bash .ci/install-check $(BIN)/python

# Rewrites constraints.txt with the newest versions that pyproject.toml allows.
pins:
	rm -rf $(VENV)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12")'
	@PYTHON=$(PYTHON) sh .ci/system-packages venv
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the Python packages. This takes a minute or two, once."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[explain,lightgbm,onnx,xgboost]'
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the Python packages. This takes a minute or two, once."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ $(VENV)/.run
