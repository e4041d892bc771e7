# make bench-structure times goal = structure. PARTS, FAMILIES and SEED are as in bench.mk.
PACKAGES_bench-structure := libsuitesparse-dev libigraph-dev
BENCHES += structure

.PHONY: bench-structure
bench-structure: $(BUILD)/tests/bench/structure $(BUILD)/dominod $(BOARDS)/fresh
	@set -e; folder=$$(mktemp -d -p /dev/shm); trap 'rm -r "$$folder"' EXIT; cd "$$folder"; \
	BOARDS=$(BOARDS) DOMINOD=$(abspath $(BUILD))/dominod $(abspath $<) $(PARTS)

$(BUILD)/tests/bench/structure: $(call bench_objects,structure measure trial launch peers) \
		$(BUILD)/libsupport.a $(INTERNAL)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lbtf -ligraph
