# make calibrate [SEED=2033] [ROUNDS=20] [GROUPED_ROUNDS=10]: the tables of docs/verdict.md.

.PHONY: calibrate
calibrate: $(BUILD)/tests/calibrate/calibrate
	@$< $(or $(SEED),2033) $(or $(ROUNDS),20) $(or $(GROUPED_ROUNDS),10)
