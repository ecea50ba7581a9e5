PYTHON ?= python3
VENV ?= .venv
HOST ?= 127.0.0.1
PORT ?= 7860
# Packages that the tests play against. Their pins conflict, so each has its own environment.
PEERS := $(patsubst tests/peers/%.txt,.venv/peers/%,$(wildcard tests/peers/*.txt))
PYTEST := $(VENV)/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: serve test test-slow peers lint bench

serve: $(VENV)/installed
	$(VENV)/bin/panchayat serve --host $(HOST) --port $(PORT)

test: $(VENV)/installed
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/installed
	$(PYTEST) -m slow

peers: $(PEERS)

# The last release, which the benchmarks run beside this one, needs pydantic-settings.
bench: .venv/installed .venv/peers/openenv
	.venv/bin/pip install --quiet pydantic-settings==2.16.4
	.venv/bin/python -m benchmarks

lint: .venv/linters
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

$(VENV)/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/linters: .venv/installed .ci/linters.txt
	.venv/bin/pip install --quiet -r .ci/linters.txt
	touch $@

.venv/peers/%: tests/peers/%.txt pyproject.toml
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet --no-compile -r $< || { rm -rf $@; exit 1; }
	[ ! -f tests/peers/$*.sh ] || sh tests/peers/$*.sh $@ || { rm -rf $@; exit 1; }
	touch $@
