# make bench-count: times goal = count beside FLINT's determinant and the plain march.
BENCHES += count
PACKAGES_bench-count := libflint-dev

.PHONY: bench-count
bench-count: $(BUILD)/tests/bench/count
	@$< $(PARTS)

$(BUILD)/tests/bench/count: $(BUILD)/tests/bench/count.o $(BUILD)/tests/bench/measure.o \
		$(BUILD)/libsupport.a $(INTERNAL)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lflint $(LDLIBS)
