# make bench [ONLY=word] [SCALE=0.1] [VARY=7]: see tests/bench/README.md.

ASTERISM_PEERS ?= $(BUILD)/bench/peers/main
ASTERISM_PEERS_HDBSCAN ?= $(BUILD)/bench/peers/hdbscan
ASTERISM_PEERS_R ?= $(BUILD)/bench/peers/r
bench: export ASTERISM_DUCKDB ?= $(abspath $(BUILD))/duckdb/lib/libduckdb.so
export ASTERISM_PEERS ASTERISM_PEERS_HDBSCAN ASTERISM_PEERS_R

$(BUILD)/bench/peers/%/conda-meta/history: tests/bench/peers/%.txt
	@command -v micromamba >/dev/null || \
		{ echo 'The peers are installed with micromamba, which was not found.' >&2; exit 1; }
	micromamba create -q -y -p $(abspath $(BUILD)/bench/peers/$*) -c conda-forge -f $<

bench: $(BUILD)/asterism $(if $(ASTERISM_DUCKDB),,$(BUILD)/duckdb/lib/libduckdb.so) \
	$(addsuffix /conda-meta/history,$(ASTERISM_PEERS) $(ASTERISM_PEERS_HDBSCAN) $(ASTERISM_PEERS_R))
	@.ci/setup bench
	@$(ASTERISM_PEERS)/bin/python -B tests/bench/run.py --build $(BUILD) --only '$(ONLY)' \
		--scale $(or $(SCALE),1)

# make width [ONLY=command] [ROWS=35000] ...: see tests/bench/README.md.

.PHONY: width
WATCHED := task_check task_progress job_run
given = $(if $(2),--$(1) $(2))

$(BUILD)/asterism-watched: $(BUILD)/tests/bench/watch.o $(BUILD)/src/main.o $(OBJECTS)
	@$(LINK) $(WATCHED:%=-Wl,--wrap=%) $(LIBRARIES)

width: $(BUILD)/asterism-watched $(ASTERISM_PEERS)/conda-meta/history
	@$(ASTERISM_PEERS)/bin/python -B tests/bench/width.py --build $(BUILD) --only $(ONLY) \
		$(call given,rows,$(ROWS)) $(call given,features,$(FEATURES)) $(call given,data,$(DATA)) \
		$(call given,interfaces,$(INTERFACES)) $(call given,plots,$(PLOTS)) \
		$(call given,cap,$(CAP)) $(call given,threads,$(THREADS))
