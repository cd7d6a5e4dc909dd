# make fuzz [ONLY=word] [SECONDS=600]: each tests/fuzz/NAME_fuzz.c under libFuzzer, from the inputs
# in tests/fuzz/seeds/NAME. A finding is left in build/fuzz. Once it is mended, it belongs among
# the seeds, which make test replays.

FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_CC ?= clang

# clang does not define the macro by which the arena knows to give each allocation a block.
FUZZ_FLAGS := -O1 -gline-tables-only -Wno-pass-failed -D__SANITIZE_ADDRESS__ \
	-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz fuzzers
fuzz:
	@.ci/setup build test clang fuzz
	@$(MAKE) -j$(JOBS) fuzzers BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_FLAGS)'
	@for name in $(call pick,$(FUZZERS)); do \
		mkdir -p $(BUILD)/fuzz/corpus/$$name && \
		$(BUILD)/fuzz/$$name -max_total_time=$(or $(SECONDS),600) -max_len=3072 -timeout=25 \
			-verbosity=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/$$name- \
			$(BUILD)/fuzz/corpus/$$name tests/fuzz/seeds/$$name || exit 1; \
	done

fuzzers: $(addprefix $(BUILD)/,$(call pick,$(FUZZERS)))

$(addprefix $(BUILD)/,$(FUZZERS)): $(BUILD)/%: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/libasterism.a
	@$(LINK) -fsanitize=fuzzer $(LIBRARIES)

# The same entry points, renamed so that one test program can hold them all.
$(BUILD)/tests/fuzz/%_replay.o: tests/fuzz/%_fuzz.c
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) $(TEST_FLAGS) -DLLVMFuzzerTestOneInput=fuzz_$*

$(BUILD)/tests/fuzz/seeds_test: $(BUILD)/tests/fuzz/seeds_test.o \
		$(FUZZERS:%=$(BUILD)/tests/fuzz/%_replay.o) $(BUILD)/libsupport.a $(BUILD)/libasterism.a
	@$(LINK) $(LIBRARIES) -lcmocka -lvterm -lsixel

# make monkey [SEED=100] [RUNS=20]: long runs of random keys under the address and thread sanitizers.
MONKEY := $(BUILD)/tests/screen/random_keys_test

.PHONY: monkey
monkey: $(MONKEY)
	@for sanitizer in address thread; do \
		$(MAKE) -j$(JOBS) all BUILD=$(BUILD)/$$sanitizer CFLAGS="-O1 -g1 -fsanitize=$$sanitizer" && \
		TSAN_OPTIONS=halt_on_error=1:suppressions=$(CURDIR)/tests/screen/races.txt \
			ASTERISM=$(BUILD)/$$sanitizer/asterism \
			$(MONKEY) $(or $(SEED),100) $(or $(RUNS),20) 2000 || exit 1; \
	done
