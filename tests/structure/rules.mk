# make check ONLY=circles  fails if source files call each other in a circle

check: $(if $(filter tests/structure/%,$(TEST_SCRIPTS)),$(BUILD)/libasterism.a)
