# A thin front on CMake. Programs land in build/bin/.
BUILD ?= build
JOBS ?= $(shell nproc)
# Such as -DSKEIN_GOOSE=OFF; CMakeLists.txt lists the options.
CMAKE_FLAGS ?=

MAKEFLAGS += --no-print-directory

.PHONY: all setup demo test bench gpu-bundle lint clean

all:
	cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)

setup:
	scripts/install-packages build

demo: setup
	$(MAKE) all
	scripts/demo $(BUILD)

test: setup
	$(MAKE) all
	cd $(BUILD) && ctest --output-on-failure --parallel $(JOBS)

bench: setup
	$(MAKE) all
	python3 -B bench/run.py --bin $(BUILD)/bin $(BENCH)

gpu-bundle: setup
	$(MAKE) all
	scripts/gpu-bundle $(BUILD)

lint:
	scripts/install-packages build lint
	$(MAKE) all
	scripts/lint $(BUILD)

clean:
	rm -rf $(BUILD)
