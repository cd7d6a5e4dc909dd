# make           builds build/asterism
# make run       installs what is missing, builds, and opens a sample
# make test      installs what is missing and runs the tests (ONLY=word picks some)
# make sanitize  the same under the address and undefined-behaviour sanitizers
# make lint      format, clang-tidy, strict warnings and layering (FILES=... picks some)
# make format    rewrites the layout of the code (FILES=... picks some)
# make bench     times asterism beside its peers (ONLY=word picks some)
# make width     surveys every command and plot for slow corners (tests/bench/README.md)
# make test-machines  checks under qemu that other processors give the same answers
# make setup     installs what the build needs
# make docs      rewrites docs/commands.md from the commands' declarations
#
# docs/install.md describes make install, uninstall, deb, dist, duckdb and mpi, and their tests.
# Each tests/*/rules.mk begins with its own targets, such as width, calibrate and fuzz.

BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

# ---- Flags

# These flags are worked out as this file is read. So a target that installs packages first does
# the rest of its work in a second make, which sees them.
CLANG := $(findstring clang,$(CC))
SETUP := .ci/setup build $(CLANG)

PACKAGES := ncursesw readline sleef libRmath zlib libzip expat pangocairo jansson libxxhash \
	liblzma freexl libpng
package_flags = $(shell pkg-config $(1) 2>/dev/null)
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)

# clang would count every NAN and INFINITY as a promotion.
WARNINGS := -Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wformat=2 -Wvla -Wundef \
	-Wno-missing-field-initializers $(if $(CLANG),,-Wdouble-promotion)
TEST_FLAGS := -Wall -Itests -Isrc $(patsubst -I%,-isystem %,$(call package_flags,--cflags libsixel))
LANGUAGE := -std=gnu17 -D_GNU_SOURCE -Iinclude -fopenmp-simd -ffp-contract=off -fno-math-errno \
	$(patsubst -I%,-isystem %,$(filter -I%,$(call package_flags,--cflags $(PACKAGES))))
COMPILE = $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^
PACKAGE_LIBRARIES := $(call package_flags,--libs $(PACKAGES))
LIBRARIES = $(PACKAGE_LIBRARIES) -lcsv -lbz2 -lreadstat -lunistring -lm
MPI_CFLAGS ?= $(patsubst -I%,-isystem %,$(call package_flags,--cflags ompi-c))
MPI_LIBS ?= $(call package_flags,--libs ompi-c)

# ---- Vector kernels: each *_kernel.c is compiled once for every level (num/kernel.h)

LEVELS := baseline $(if $(filter x86_64%,$(TARGET)),avx2 avx512)
LEVEL_baseline := -DVECTOR_BYTES=16
LEVEL_avx2 := -DVECTOR_BYTES=32 -march=x86-64-v3
LEVEL_avx512 := -DVECTOR_BYTES=64 -march=x86-64-v4
# Without this, gcc keeps some of a distance tile's sums on the stack.
LEVEL_avx512 += $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),,-fira-region=all)
ifdef EMULATE_AVX512
LEVEL_avx512 := -DVECTOR_BYTES=64 -march=x86-64-v3 -Wno-psabi
LANGUAGE += -DEMULATE_AVX512
endif
level_flags = -DKERNEL_LEVEL=$(1) $(LEVEL_$(1))

# ---- The program

SOURCES := $(sort $(shell find src -name '*.c' ! -name '*_mpi.c'))
KERNELS := $(filter %_kernel.c,$(SOURCES))
EMBEDDED := $(sort $(wildcard data/*/*.csv data/*/*.aster data/*/*.css data/*/*.xml))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/main.c $(KERNELS),$(SOURCES))) \
	$(foreach level,$(LEVELS),$(KERNELS:%.c=$(BUILD)/%.$(level).o)) $(BUILD)/embedded.o

.PHONY: all setup libraries run mpi test check sanitize lint lint-files format bench clean
ifneq ($(PACKAGE_LIBRARIES),)
all: $(BUILD)/asterism
else
all: setup
	@$(MAKE) $(BUILD)/asterism
endif

setup:
	@$(SETUP)

# One sentence, in place of a compiler's complaint about some header.
$(BUILD)/src/main.o $(OBJECTS): | $(if $(PACKAGE_LIBRARIES),,libraries)
libraries:
	@echo 'Libraries are missing. Run make setup, or see docs/install.md.' >&2
	@pkg-config --print-errors --short-errors --exists $(PACKAGES)

$(BUILD)/asterism: $(BUILD)/src/main.o $(OBJECTS)
	@echo "LINK $@"
	@$(LINK) $(LIBRARIES)

$(BUILD)/libasterism.a: $(OBJECTS)
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/src/%.o: src/%.c
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) $(WARNINGS)

define kernel_rule
$(BUILD)/src/%.$(1).o: src/%.c
	@mkdir -p $$(@D) && echo "CC $$< ($(1))"
	@$$(COMPILE) $(WARNINGS) $(call level_flags,$(1))
endef
$(foreach level,$(LEVELS),$(eval $(call kernel_rule,$(level))))

$(BUILD)/embedded.c: data/embed.sh $(EMBEDDED) $(wildcard data/*/)
	@mkdir -p $(@D)
	@data/embed.sh $(EMBEDDED) >$@

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	@$(COMPILE)

run:
	@$(SETUP)
	@$(MAKE) -s -j$(JOBS) all >&2
	@$(BUILD)/asterism data/tour.aster

# ---- Several machines: the same objects, but for the one that knows of ranks

$(BUILD)/src/base/ranks_mpi.o $(BUILD)/lint/src/base/ranks_mpi.ok: LANGUAGE += $(MPI_CFLAGS)
MPI_OBJECTS := $(OBJECTS:%/ranks.o=%/ranks_mpi.o)

$(BUILD)/asterism-mpi: $(BUILD)/src/main.o $(MPI_OBJECTS)
	@echo "LINK $@"
	@$(LINK) $(LIBRARIES) $(MPI_LIBS)

mpi:
	@$(SETUP) mpi
	@$(MAKE) -j$(JOBS) $(BUILD)/asterism-mpi

clean:
	rm -rf $(BUILD)

# ---- Tests

pick = $(if $(ONLY),$(foreach item,$(1),$(if $(findstring $(ONLY),$(item)),$(item))),$(1))
TEST_PROGRAMS := $(call pick,$(patsubst %.c,$(BUILD)/%,$(sort $(shell find tests -name '*_test.c'))))
TEST_SCRIPTS := $(call pick,$(sort $(wildcard tests/scripts/*.aster data/lessons/*.aster) \
	$(shell find tests -name '*_test.sh')))
# The pages of the manual, and of released ones, that have examples to run (tests/manual/examples).
TEST_PAGES := $(call pick,$(shell grep -slE '^```(aster|.* example)$$' README.md docs/*.md tests/fixtures/manual-*/*.md))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) $(TEST_FLAGS)

$(BUILD)/libsupport.a: $(TEST_SUPPORT)
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(BUILD)/libsupport.a $(BUILD)/libasterism.a
	@$(LINK) $(LIBRARIES) -lcmocka -lvterm -lsixel

check: $(BUILD)/asterism $(TEST_PROGRAMS)
	@tests/run $(BUILD) $(TEST_PROGRAMS) $(TEST_SCRIPTS) $(TEST_PAGES)

test:
	@$(SETUP) test
	@$(MAKE) -j$(JOBS) check

# The widest kernels are emulated here, so that machines without AVX-512 test them too. DuckDB is
# left out: the second C library that it loads reuses the sanitizer's own key for thread data.
sanitize:
	@$(SETUP) test
	@env -u ASTERISM_DUCKDB -u CONDA_PREFIX $(MAKE) -j$(JOBS) check BUILD=$(BUILD)/sanitize EMULATE_AVX512=1 \
		CFLAGS='-O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all'

# ---- Lint

FILES ?= $(sort $(shell find src include tests .packaging -name '*.[ch]'))
LINT_STAMPS := $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(FILES)))
lint_flags = $(LANGUAGE) $(if $(filter tests/%,$<),$(TEST_FLAGS),$(WARNINGS)) \
	$(if $(filter %_kernel.c,$<),$(call level_flags,$(lastword $(filter-out avx512,$(LEVELS)))))

$(BUILD)/lint/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@$(CC) $(lint_flags) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet $< -- $(lint_flags) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-files: $(LINT_STAMPS)

lint:
	@$(SETUP) test lint mpi
	@.ci/layers
	@clang-format --dry-run --Werror $(FILES)
	@$(MAKE) -s -k -j$(JOBS) lint-files
	@echo 'Lint found nothing.'

format:
	@clang-format -i $(FILES)

-include $(wildcard tests/*/rules.mk .packaging/rules.mk)
-include $(shell find $(BUILD)/src $(BUILD)/tests $(BUILD)/lint $(BUILD)/.packaging -name '*.d' 2>/dev/null)
