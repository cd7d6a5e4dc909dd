# make calibrate [SEED=2042] [ROUNDS=30] [GROUPED_ROUNDS=100]: the tables of docs/verdict.md and README.md here.
# make calibrate-classes [SEED=2042] [RUNS=100]: the part of that which is on latent classes.
# make calibrate-rivals: other tests on the same real tables. They need a newer R than poLCA, so their own.

.PHONY: calibrate calibrate-classes calibrate-rivals
REAL_TABLES := $(BUILD)/calibrate/tables

$(REAL_TABLES)/index: tests/calibrate/tables.R
	@.ci/setup calibrate
	@Rscript $< $(@D)

calibrate: calibrate-classes $(BUILD)/tests/calibrate/calibrate $(BUILD)/asterism $(REAL_TABLES)/index
	@python3 -B tests/calibrate/real.py $(BUILD)/asterism $(REAL_TABLES)
	@$(BUILD)/tests/calibrate/calibrate $(or $(SEED),2042) $(or $(ROUNDS),30) $(or $(GROUPED_ROUNDS),100)

calibrate-classes: $(BUILD)/asterism
	@python3 -B tests/calibrate/classes.py $< $(or $(RUNS),100) $(or $(SEED),2042)

calibrate-rivals: $(REAL_TABLES)/index $(BUILD)/bench/peers/rivals/conda-meta/history
	@$(BUILD)/bench/peers/rivals/bin/Rscript tests/calibrate/rivals.R $(REAL_TABLES)
