# make bench-formats: times every reader and writer, the checker and verify, and then the targets
# for .npy, which make bench-arrays times alone.
BENCHES += formats

.PHONY: bench-formats bench-arrays
bench-formats: $(BUILD)/tests/bench/formats
	$<
	@$(MAKE) --no-print-directory bench-arrays

bench-arrays: $(BUILD)/tests/bench/arrays $(BUILD)/dominod
	@set -e; folder=$$(mktemp -d -p /dev/shm); trap 'rm -r "$$folder"' EXIT; cd "$$folder"; \
	DOMINOD=$(abspath $(BUILD))/dominod $(abspath $<)

$(BUILD)/tests/bench/arrays: $(patsubst %,$(BUILD)/tests/bench/%.o,trial launch)
$(addprefix $(BUILD)/tests/bench/,formats arrays): %: %.o $(BUILD)/tests/bench/measure.o \
		$(BUILD)/libsupport.a $(INTERNAL)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS)
