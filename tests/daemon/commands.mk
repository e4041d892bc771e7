# This test program stands between the solver and its caller.
$(BUILD)/tests/daemon/test_bad_proof: private override LDFLAGS += -Wl,--wrap=solve_board

STRICT_OVERCOMMIT := $(BUILD)/tests/daemon/faults/strict_overcommit.so

$(STRICT_OVERCOMMIT): tests/daemon/faults/strict_overcommit.c | packages
	@mkdir -p $(@D)
	$(BRIEF)$(CC) -D_GNU_SOURCE -std=c11 -O1 $(WARNINGS) -shared -fPIC -o $@ $<

$(BUILD)/tests/daemon/test_solve_limits: | $(STRICT_OVERCOMMIT) $(BUILD)/tests/daemon/faults/preload.so
