# The program with one more clustering method, added as docs/architecture.md says: its own files,
# and one word in the list of commands.

NEWCOMER := $(BUILD)/tests/newcomer

$(NEWCOMER)/list.c: src/commands/list.c
	@mkdir -p $(@D)
	@sed 's/X(kmeans)/& X(bands)/' $< >$@

$(NEWCOMER)/list.o: $(NEWCOMER)/list.c
	@$(COMPILE)

$(NEWCOMER)/asterism: $(BUILD)/src/main.o $(filter-out %/commands/list.o,$(OBJECTS)) \
		$(addprefix $(NEWCOMER)/,list.o bands.o bands_command.o)
	@$(LINK) $(LIBRARIES)

$(NEWCOMER)/newcomer_test: $(addprefix $(NEWCOMER)/,newcomer_test.o list.o bands.o bands_command.o) \
		$(BUILD)/libsupport.a $(BUILD)/libasterism.a | $(NEWCOMER)/asterism
	@$(LINK) $(LIBRARIES) -lcmocka -lvterm
