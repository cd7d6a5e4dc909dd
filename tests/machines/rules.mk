# make test-machines runs the program under qemu on processors that this one is not, and fails
# unless each gives the answers of this one: arm64 with NEON, and an x86-64 with nothing past SSE2.
# It needs Debian on x86-64. levels_test.sh, a part of make test, covers this processor's own levels.

.PHONY: test-machines
ARM64_ROOT := $(abspath $(BUILD))/arm64/root
ARM64_LIBRARIES := $(ARM64_ROOT)/usr/lib/aarch64-linux-gnu
ARM64_PACKAGES := $(filter lib% zlib% r-%,$(shell sed -n 's/^build://p' .ci/packages))

$(ARM64_ROOT)/unpacked: .ci/packages
	@rm -rf $(@D)
	@tests/machines/unpack $(@D) $(ARM64_PACKAGES)
	@touch $@

test-machines: $(ARM64_ROOT)/unpacked
	@$(SETUP) test machines
	@$(MAKE) -j$(JOBS) all
	@PKG_CONFIG_SYSROOT_DIR=$(ARM64_ROOT) \
		PKG_CONFIG_LIBDIR=$(ARM64_LIBRARIES)/pkgconfig:$(ARM64_ROOT)/usr/lib/pkgconfig:$(ARM64_ROOT)/usr/share/pkgconfig \
		sh -c '$(MAKE) -j$(JOBS) all BUILD=$(BUILD)/arm64 CC="aarch64-linux-gnu-gcc --sysroot=$(ARM64_ROOT)"'
	@tests/machines/compare $(abspath $(BUILD))/asterism \
		'qemu-aarch64 -cpu cortex-a72 -L $(ARM64_ROOT) $(abspath $(BUILD))/arm64/asterism' \
		'qemu-x86_64 -cpu qemu64 $(abspath $(BUILD))/asterism'
	@echo '1 passed, 0 failed'
