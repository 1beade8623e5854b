# Needs Python 3.10+, a C compiler and make. Everything else is installed into $(VENV).
PYTHON ?= python3
VENV ?= .venv

PY := $(VENV)/bin/python
INSTALL := $(PY) -m pip install --quiet --disable-pip-version-check
PYTEST := $(PY) -m pytest -q
CYTHON_SOURCES := $(shell find src -name '*.pyx' -o -name '*.pxd')
CORE_SOURCES := setup.py $(CYTHON_SOURCES) $(shell find src include -name '*.[ch]')
STUBBED_MODULES := $(subst /,.,$(patsubst src/%.pyx,%,$(filter %.pyx,$(CYTHON_SOURCES))))
CORE := $(VENV)/core.stamp
CYTHON := $(VENV)/cython.stamp
extras = $(foreach name,$(1),$(VENV)/$(name).extra)

# These hold the core against the oracle, so they run a second time on the portable processor path.
RULE_TESTS := $(addprefix tests/,rules/test_cases.py game/test_captures.py search/test_solve.py search/test_playouts.py)

SANITIZED := build/sanitize
# The interpreter was built without AddressSanitizer, so its runtime has to be loaded first.
ASAN_RUNTIME ?= $(shell $(CC) -print-file-name=libasan.so)
SANITIZED_PY = PYTHONPATH=$(abspath $(SANITIZED)/lib) LD_PRELOAD=$(ASAN_RUNTIME) PYTHONMALLOC=malloc \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 $(PY)

# The site's compiler, Python headers and npm come from conda-forge, in the versions that this Pyodide was built with.
CONDA ?= $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name))))
TOOLCHAIN ?= build/toolchain
IN_TOOLCHAIN = PATH="$(abspath $(TOOLCHAIN))/bin:$$PATH"
PYODIDE := build/wasm/node_modules/pyodide

# ARM64 is built by Debian's cross-compiler for Debian's Python, and run by qemu.
ARM := build/arm
ARM_ROOT := $(ARM)/root
ARM_CC ?= aarch64-linux-gnu-gcc
ARM_VERSION = $(patsubst python%,%,$(shell readlink $(ARM_ROOT)/usr/bin/python3))
# Each takes the name of a build, and more flags for the compiler or for qemu.
arm_build = CC="$(ARM_CC)" LDSHARED="$(ARM_CC) -shared" _PYTHON_HOST_PLATFORM=linux-aarch64 SETUPTOOLS_EXT_SUFFIX=.so \
	CFLAGS="-DNDEBUG -I$(ARM_ROOT)/usr/include/python$(ARM_VERSION) -idirafter $(ARM_ROOT)/usr/include $(2)" \
	$(PY) setup.py --quiet build --build-base $(ARM)/$(1) --build-lib $(ARM)/$(1)/lib
arm_python = PYTHONPATH=$(ARM)/$(1)/lib:$(ARM)/packages qemu-aarch64 $(2) -L $(ARM_ROOT) $(ARM_ROOT)/usr/bin/python3

# Free-threaded Python comes from conda-forge.
FREE_THREADED ?= build/free-threaded
FREE_PY := $(FREE_THREADED)/python/bin/python
THREAD_TESTS := $(addprefix tests/runtime/,test_free_threading.py test_concurrency.py)

.PHONY: run site test test-all test-arm test-free-threaded lint bench bench-arm headline sanitize soak sanitized-core clean
.DELETE_ON_ERROR:
.NOTPARALLEL:

run: $(CORE)
	$(VENV)/bin/tablic best --hand "KS 9D 4C 2C 7H 5S" --table "AH 3C 6D 8S"

include lib/library.mk

site: $(CORE) $(PYODIDE)
	$(IN_TOOLCHAIN) python wasm/build.py "$$($(PY) -c 'import charset_normalizer as it; print(*it.__path__)')"

test: $(CORE) $(call extras,test)
	$(PYTEST) --numprocesses 2 --dist worksteal -m "not extras"
	TABLIC_KERNEL=portable $(PYTEST) $(RULE_TESTS)

test-all: test $(call extras,dev dask plot web browser pettingzoo openspiel) $(if $(CONDA),site npm)
	$(PYTEST) -m extras
	$(PYTEST) benchmarks --benchmark-disable

test-arm: $(CORE) $(call extras,test) $(ARM)/packages.stamp
	$(call arm_build,neon)
	$(PY) tests/helpers/fingerprint.py > $(ARM)/native.txt
	$(call arm_python,neon) tests/helpers/fingerprint.py > $(ARM)/emulated.txt
	diff $(ARM)/native.txt $(ARM)/emulated.txt
	@echo "All $$(wc -l < $(ARM)/native.txt) results are the same on ARM64."

test-free-threaded: $(FREE_THREADED)/packages.stamp
	$(FREE_PY) -c 'import sys; sys.exit(sys._is_gil_enabled() and "This Python has the GIL, so the tests would be skipped")'
	TABLIC_QUICK=1 $(FREE_PY) setup.py --quiet build --build-base $(FREE_THREADED) --build-lib $(FREE_THREADED)/lib
	PYTHONPATH=$(abspath $(FREE_THREADED)/lib) $(FREE_PY) -m pytest -q $(THREAD_TESTS)

lint: $(CORE) $(call extras,dev dask plot web pettingzoo openspiel) node_modules
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	PATH="$(abspath $(VENV))/bin:$$PATH" cython-lint $(CYTHON_SOURCES) $(wildcard examples/*/*.pyx lib/*.p[xy][ix] tests/*/*.pyx)
	$(VENV)/bin/lint-imports --no-cache
	$(PY) -m mypy --strict
	$(PY) -m mypy --strict $(wildcard lib/*.py wasm/*.py)
	$(PY) -m mypy.stubtest --mypy-config-file pyproject.toml $(STUBBED_MODULES)
	npm run --silent lint

bench: $(CORE) $(call extras,test)
	$(PYTEST) benchmarks --benchmark-only --benchmark-columns=median,iqr,ops --benchmark-sort=name

bench-arm: export INSTRUCTION_COUNT_FILE := $(ARM)/count
bench-arm: export PYTHONHASHSEED := 0
bench-arm: export OPENBLAS_NUM_THREADS := 1
bench-arm: $(CORE) $(ARM)/packages.stamp
	$(CC) -O2 -shared -fPIC benchmarks/count_instructions.c -o $(ARM)/counter.so
	$(call arm_build,scalar,-DTABLIC_NO_VECTORS)
	$(call arm_build,neon)
	$(call arm_python,scalar,-plugin $(ARM)/counter.so) benchmarks/count_instructions.py
	$(call arm_python,neon,-plugin $(ARM)/counter.so) benchmarks/count_instructions.py

headline: $(CORE)
	$(PY) benchmarks/headline.py $(ARGS)

# Only Python's own output is captured, or a sanitizer's report would be lost when it ends the process.
sanitize: sanitize-lib sanitized-core $(call extras,test)
	$(SANITIZED_PY) -m pytest -q --capture=sys -m "not extras"
	TABLIC_KERNEL=portable $(SANITIZED_PY) -m pytest -q --capture=sys $(RULE_TESTS)

soak: sanitized-core $(call extras,test)
	$(SANITIZED_PY) tests/helpers/soak.py

sanitized-core: $(CORE)
	TABLIC_SANITIZE=1 $(PY) setup.py --quiet build --build-base $(SANITIZED) --build-lib $(SANITIZED)/lib
	$(PY) -m compileall -q $(SANITIZED)/lib
	$(SANITIZED_PY) -c 'import tablic_core.game.deal as core; assert "$(SANITIZED)" in core.__file__, core.__file__'

clean:
	rm -rf build dist *.egg-info $(CORE) .benchmarks .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find src python tests benchmarks \( -name '*.so' -o -name '*.egg-info' -o -name __pycache__ \) -prune -exec rm -rf {} +

$(PY):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10) and "Needs Python 3.10+: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

node_modules: package-lock.json
	npm ci --silent
	touch $@

$(TOOLCHAIN)/bin/emcc:
	$(if $(CONDA),,$(error The site needs micromamba, mamba or conda, to install Emscripten from conda-forge))
	$(CONDA) create --yes --quiet --prefix $(abspath $(TOOLCHAIN)) --override-channels --channel conda-forge \
		emscripten=4.0.9 python=3.13

$(PYODIDE): | $(TOOLCHAIN)/bin/emcc
	mkdir -p build/wasm
	$(IN_TOOLCHAIN) npm install --silent --no-save --prefix build/wasm pyodide@0.29.5

$(ARM)/python.stamp: tests/helpers/fetch_arm_python.sh
	rm -rf $(ARM_ROOT)
	sh $< $(ARM_ROOT)
	touch $@

$(ARM)/packages.stamp: $(ARM)/python.stamp | $(PY)
	$(INSTALL) --upgrade --target $(ARM)/packages --python-version $(ARM_VERSION) --only-binary :all: \
		--platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 numpy loky charset-normalizer hypothesis
	touch $@

$(FREE_THREADED)/packages.stamp:
	$(if $(CONDA),,$(error Free-threaded Python needs micromamba, mamba or conda, to install it from conda-forge))
	$(CONDA) create --yes --quiet --prefix $(abspath $(FREE_THREADED))/python --override-channels --channel conda-forge \
		python-freethreading=3.14 pip
	$(FREE_PY) -m pip install --quiet --disable-pip-version-check "setuptools>=77" "Cython>=3.3,<4" numpy pytest hypothesis \
		charset-normalizer
	touch $@

$(CYTHON): pyproject.toml | $(PY)
	$(INSTALL) "setuptools>=77" "Cython>=3.3,<4"
	touch $@

# pip compiles everything afresh, so it runs only at first and when pyproject.toml has changed.
$(CORE): pyproject.toml $(CORE_SOURCES) | $(CYTHON)
	@echo "Compiling the core; the first time takes a minute or two."
	$(if $(filter pyproject.toml,$?),$(INSTALL) --no-build-isolation --editable .,$(PY) setup.py --quiet build_ext --inplace)
	$(PY) -m compileall -q src python
	touch $@

# Lists one extra's requirements and installs them. `pip install .[name]` would compile the core again.
$(VENV)/%.extra: pyproject.toml | $(CORE)
	$(PY) -I -c 'from importlib.metadata import requires; print(*requires("tablic"), sep="\n")' \
		| sed -n 's/; *extra == "$*"$$//p' > $@
	$(INSTALL) --requirement $@
