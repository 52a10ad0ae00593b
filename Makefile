# A front for CMake. The goals demo, test, lint, install and package first install the Debian packages that they lack.
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CONFIGURE = cmake -G Ninja --log-level=WARNING
BUILD = cmake --build build --parallel $(JOBS)
CTEST = ctest --output-on-failure --no-tests=error --parallel $(JOBS) --timeout 600
# CPack replaces CMake's own list of installed files with the package's, which are under /usr.
INSTALLED = build/installed.txt

.PHONY: all demo test lint format install uninstall package clean
.NOTPARALLEL:

all: build/build.ninja
	@$(BUILD) --target products

demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory all
	build/bin/situ run examples/Bst.java

test:
	@scripts/install-packages build package test
	$(CONFIGURE) -B build
	$(BUILD)
	$(CTEST) --test-dir build
	@sed -En 's/^(two-machines|without-network): /Note: /p' build/Testing/Temporary/LastTest.log | sort -u
	$(CONFIGURE) -B build/address -DSITU_SANITIZE=address
	cmake --build build/address --parallel $(JOBS)
	$(CTEST) --test-dir build/address --label-regex 'unit|sanitized'
	$(CONFIGURE) -B build/thread -DSITU_SANITIZE=thread
	cmake --build build/thread --parallel $(JOBS) --target threaded_tests
	$(CTEST) --test-dir build/thread --label-regex threads

# `make lint PATHS="src/dpu/sim tests/sim"` checks a part.
lint:
	@scripts/install-packages build lint
	$(CONFIGURE) -B build
	scripts/lint build $(PATHS)

format: all
	git ls-files '*.c' '*.h' '*.java' | xargs clang-format-19 -i
	scripts/refresh-help build/bin/situ docs/command-line.md >build/command-line.md
	cp build/command-line.md docs/command-line.md

install:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory all
	@$(BUILD) --target situ_maven man_page
	cmake --install build --prefix "$(PREFIX)"
	@mv build/install_manifest.txt $(INSTALLED)

uninstall:
	@test -f $(INSTALLED) || { echo "Nothing was installed from this build folder." >&2; exit 1; }
	xargs --delimiter '\n' -I FILE rm -f "$(DESTDIR)FILE" <$(INSTALLED)

package:
	@scripts/install-packages build package
	@$(MAKE) --no-print-directory all
	$(BUILD) --target situ_maven man_page
	cd build && cpack

clean:
	rm -rf build

build/build.ninja:
	$(CONFIGURE) -B build
