# The program with two more clustering methods, added as docs/architecture.md says: their own files,
# and a word each in the list of commands.

NEWCOMER := $(BUILD)/tests/newcomer
NEWCOMER_FILES := bands.o bands_command.o blanks.o

$(NEWCOMER)/list.c: src/commands/list.c tests/newcomer/rules.mk
	@mkdir -p $(@D)
	@sed 's/X(kmeans)/& X(bands) X(blanks)/' $< >$@

$(NEWCOMER)/list.o: $(NEWCOMER)/list.c
	@$(COMPILE)

$(NEWCOMER)/asterism: $(BUILD)/src/main.o $(filter-out %/commands/list.o,$(OBJECTS)) \
		$(addprefix $(NEWCOMER)/,list.o $(NEWCOMER_FILES))
	@$(LINK) $(LIBRARIES)

$(NEWCOMER)/newcomer_test: $(addprefix $(NEWCOMER)/,newcomer_test.o list.o $(NEWCOMER_FILES)) \
		$(BUILD)/libsupport.a $(BUILD)/libasterism.a | $(NEWCOMER)/asterism
	@$(LINK) $(LIBRARIES) -lcmocka -lvterm -lsixel
