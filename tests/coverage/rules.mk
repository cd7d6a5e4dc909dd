# make coverage [ONLY=word]: the share of lines that the tests run, by layer, and the least tested
# files. The annotated sources are left in build/coverage/gcov.

.PHONY: coverage
coverage:
	@$(SETUP) test
	@[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	@$(MAKE) -j$(JOBS) check BUILD=$(BUILD)/coverage CFLAGS='-O1 --coverage'
	@tests/coverage/summary $(BUILD)/coverage
