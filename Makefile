PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup pins

demo: setup
	$(BIN)/ontocrawl demo

test: setup
	tools/install-browser
	$(BIN)/pytest -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q ontocrawl
	touch $@

# Renew requirements.txt after changing the dependencies in pyproject.toml.
pins:
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make pins" -o requirements.txt
