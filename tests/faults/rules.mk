# make faults: fails every allocation and cancels at every check, where make test takes a sample.

WRAPPED := malloc calloc realloc reallocarray posix_memalign mmap task_check task_progress

# As under the sanitizer, each allocation gets a block of its own, so each can fail.
$(BUILD)/tests/faults/arena.o: src/base/arena.c
	@mkdir -p $(@D)
	@$(COMPILE) -U__SANITIZE_ADDRESS__ -D__SANITIZE_ADDRESS__

$(BUILD)/tests/faults/injected_test: $(addprefix $(BUILD)/tests/faults/,injected_test.o injection.o \
		arena.o) $(BUILD)/libsupport.a $(BUILD)/libasterism.a
	@$(LINK) $(WRAPPED:%=-Wl,--wrap=%) $(LIBRARIES) -lcmocka -lvterm -lsixel

.PHONY: faults
faults: $(BUILD)/tests/faults/injected_test
	@TMPDIR=$$(mktemp -d) && export TMPDIR XDG_STATE_HOME=$$TMPDIR && \
		trap 'rm -rf "$$TMPDIR"' EXIT && $< all
