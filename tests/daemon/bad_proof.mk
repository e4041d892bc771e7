# This test program stands between the solver and its caller.
$(BUILD)/tests/daemon/test_bad_proof: private override LDFLAGS += -Wl,--wrap=solve_board
