# The library that breaks system calls. It is preloaded, so it is built without any sanitizer.
PRELOAD := $(BUILD)/tests/daemon/faults/preload.so
SERVE_TESTS := $(filter %/test_submit $(BUILD)/tests/daemon/test_serve%,$(TESTS))

$(PRELOAD): tests/daemon/faults/preload.c tests/daemon/faults/rules.h | packages
	@mkdir -p $(@D)
	$(CC) -I. -D_GNU_SOURCE -std=c11 -O1 -g $(WARNINGS) -shared -fPIC -o $@ $< -ldl

$(SERVE_TESTS): | $(PRELOAD)

# make soak: the daemon's tests at full size, in $TMPDIR. They print their figures.
PACKAGES_soak = $(PACKAGES_test)

.PHONY: soak
soak: $(BUILD)/dominod $(SERVE_TESTS)
	@set -e; for test in $(SERVE_TESTS); do SOAK=1 DOMINOD=$(abspath $<) $$test; done
