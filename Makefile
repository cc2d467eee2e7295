PYTHON ?= python3
EXTRAS ?= test,lint
BIN := .venv/bin
export PATH := $(PATH):$(CURDIR)/$(BIN)

.PHONY: demo test test-checked lint install

demo: install
	$(BIN)/worldgen demo

test: install
	$(BIN)/pytest -n auto --dist loadfile

# The planner's tests again, on kernels that check every array access.
test-checked: install
	WORLDGEN_CHECKED=1 $(BIN)/python setup.py -q build_ext -b build/checked/lib -t build/checked/temp
	cp ext/worldgen_ext/__init__.py build/checked/lib/worldgen_ext/
	PYTHONPATH=build/checked/lib WORLDGEN_CHECKED=1 $(BIN)/pytest -q tests/planner/test_*kernels.py tests/planner/test_solving.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint ext
	$(BIN)/lint-imports
	$(BIN)/mypy

install: .venv/installed

# The kernels are built by the pinned Cython. A dependency that has no wheel brings its own build tools.
.venv/installed: pyproject.toml setup.py constraints.txt $(wildcard ext/worldgen_ext/*.pyx ext/worldgen_ext/*.pxd)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt setuptools wheel cython
	$(BIN)/pip install -q --no-build-isolation --no-deps -e .
	$(BIN)/pip install -q -c constraints.txt "worldgen[$(EXTRAS)]"
	touch $@
