# make bench-formats: times every reader and writer, the checker and verify.
BENCHES += formats

.PHONY: bench-formats
bench-formats: $(BUILD)/tests/bench/formats
	$<

$(BUILD)/tests/bench/formats: $(BUILD)/tests/bench/formats.o $(BUILD)/tests/bench/measure.o \
		$(BUILD)/libsupport.a $(INTERNAL)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)
