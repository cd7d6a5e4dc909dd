# make install, uninstall, deb, dist, duckdb and docs: see docs/install.md.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*ASTERISM_VERSION "\(.*\)"/\1/p' include/base/version.h)

.PHONY: docs install install-files uninstall deb deb-file dist dist-file

# ---- What is written from the commands' declarations

REFERENCE := $(BUILD)/reference
DOCUMENTS := $(addprefix $(REFERENCE)/,commands.md asterism.1 asterism.bash _asterism)

$(BUILD)/.packaging/%.o: .packaging/%.c
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) $(WARNINGS)

$(REFERENCE)/write: $(patsubst %.c,$(BUILD)/%.o,$(wildcard .packaging/reference/*.c)) $(OBJECTS)
	@mkdir -p $(@D)
	@$(LINK) $(LIBRARIES)

$(DOCUMENTS): $(REFERENCE)/write
	@$< $(@F) >$@

docs: $(REFERENCE)/commands.md
	cp $< docs/commands.md

check: $(if $(filter tests/manual/%,$(TEST_SCRIPTS)),$(DOCUMENTS))

# ---- DuckDB's library, which only Parquet needs

.PHONY: duckdb
duckdb: $(BUILD)/duckdb/lib/libduckdb.so
	@echo 'To use it: export ASTERISM_DUCKDB=$(abspath $<)'

$(BUILD)/duckdb/lib/libduckdb.so:
	@command -v micromamba >/dev/null || \
		{ echo 'It is installed with micromamba, which was not found. See docs/install.md.' >&2; exit 1; }
	micromamba create -q -y -p $(abspath $(BUILD)/duckdb) -c conda-forge libduckdb

# ---- Installing

PROGRAM := $(BUILD)/asterism
ROOT = $(DESTDIR)$(PREFIX)
MAN_PAGE := share/man/man1/asterism.1
BASH_COMPLETION := share/bash-completion/completions/asterism
ZSH_COMPLETION := share/zsh/site-functions/_asterism
MANUAL := share/doc/asterism
MANUAL_FILES := $(wildcard README.md docs/*.md docs/*/*) data/README.md

install:
	@$(SETUP)
	@$(MAKE) -j$(JOBS) install-files

install-files: $(PROGRAM) $(DOCUMENTS)
	install -D -m 755 $(PROGRAM) "$(ROOT)/bin/asterism"
	install -D -m 644 $(REFERENCE)/asterism.1 "$(ROOT)/$(MAN_PAGE)"
	install -D -m 644 $(REFERENCE)/asterism.bash "$(ROOT)/$(BASH_COMPLETION)"
	install -D -m 644 $(REFERENCE)/_asterism "$(ROOT)/$(ZSH_COMPLETION)"
	@for file in $(MANUAL_FILES); do install -D -m 644 $$file "$(ROOT)/$(MANUAL)/$$file" || exit; done

uninstall:
	rm -f $(patsubst %,"$(ROOT)/%",bin/asterism $(MAN_PAGE) $(BASH_COMPLETION) $(ZSH_COMPLETION))
	rm -rf "$(ROOT)/$(MANUAL)"

# ---- The package and the archive

PACKAGED_FLAGS := -s -Wl,-z,relro,-z,now
$(BUILD)/deb/asterism $(BUILD)/dist/asterism: $(BUILD)/src/main.o $(OBJECTS)
	@mkdir -p $(@D) && echo "LINK $@"
	@$(LINK) $(PACKAGED_FLAGS) $(LIBRARIES)

deb dist:
	@$(SETUP) $@
	@$(MAKE) -j$(JOBS) $@-file

deb-file: $(BUILD)/deb/asterism $(DOCUMENTS)
	@rm -rf $(BUILD)/deb/debian
	@$(MAKE) -s install-files PROGRAM=$< DESTDIR=$(BUILD)/deb/debian/asterism PREFIX=/usr \
		ZSH_COMPLETION=share/zsh/vendor-completions/_asterism
	@.packaging/deb/build $(BUILD)/deb $(VERSION)

ARCHIVE := asterism-$(VERSION)-$(firstword $(subst -, ,$(TARGET)))
dist-file: $(BUILD)/dist/asterism $(DOCUMENTS)
	@rm -rf $(BUILD)/dist/$(ARCHIVE)
	@$(MAKE) -s install-files PROGRAM=$< DESTDIR= PREFIX=$(BUILD)/dist/$(ARCHIVE)
	@.packaging/dist/build $(BUILD)/dist/$(ARCHIVE)
	tar -C $(BUILD)/dist --owner=0 --group=0 --sort=name -czf $(BUILD)/$(ARCHIVE).tar.gz $(ARCHIVE)

.PHONY: test-packaging
test-packaging:
	@$(SETUP) deb dist packaging
	@$(MAKE) -j$(JOBS) all deb-file dist-file
	@tests/run $(BUILD) $(call pick,$(sort $(wildcard tests/packaging/*.sh)))
