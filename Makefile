# A front for CMake. `make demo`, `make test` and `make lint` first install the Debian packages that they lack.
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CTEST = ctest --output-on-failure --no-tests=error --parallel $(JOBS) --timeout 600

.PHONY: all demo test lint format install clean
.NOTPARALLEL:

all: build/build.ninja
	@cmake --build build --parallel $(JOBS)

demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory all
	build/bin/situ run examples/Bst.java

test:
	@scripts/install-packages build test
	@$(MAKE) --no-print-directory build/build.ninja build/sanitize/build.ninja
	cmake --build build --parallel $(JOBS)
	$(CTEST) --test-dir build
	cmake --build build/sanitize --parallel $(JOBS)
	$(CTEST) --test-dir build/sanitize --label-regex unit

# `make lint PATHS="src/sim tests/sim"` checks a part.
lint:
	@scripts/install-packages build lint
	@$(MAKE) --no-print-directory all
	scripts/lint build $(PATHS)

format:
	git ls-files '*.c' '*.h' '*.java' | xargs clang-format-19 -i

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build

build/build.ninja:
	cmake -B build -G Ninja

build/sanitize/build.ninja:
	cmake -B build/sanitize -G Ninja -DSITU_SANITIZE=ON
