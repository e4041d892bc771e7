# make bench runs every benchmark, one after the other. For bench-solver and bench-command,
# PARTS='a b' picks parts and SEED=n draws other boards; docs/performance.md lists them.
PACKAGES_bench-solver := libsuitesparse-dev libigraph-dev
BENCHES += solver scaling command
PACKAGES_bench = $(foreach part,$(BENCHES),$(PACKAGES_bench-$(part)))

.PHONY: bench bench-solver bench-scaling bench-command
bench: | packages
	@set -e; for part in $(BENCHES); do $(MAKE) --no-print-directory bench-$$part; done

bench-solver: $(BUILD)/tests/bench/solver $(BOARDS)/fresh
	@BOARDS=$(BOARDS) $< $(PARTS)

# Drawn boards are kept until their generators change.
BOARDS := $(abspath $(BUILD))/tests/bench/boards
$(BOARDS)/fresh: $(addprefix tests/support/,families.c hostile.c porous.c sketch.c random.h)
	@$(RM) -r $(@D); mkdir -p $(@D); touch $@

bench-scaling: $(BUILD)/tests/bench/scaling $(BOARDS)/fresh
	@BOARDS=$(BOARDS) $< $(PARTS)

$(BUILD)/tests/bench/scaling: $(addprefix $(BUILD)/tests/bench/,simulation.o trial.o)

# On tmpfs, so that no disk is timed.
bench-command: $(BUILD)/tests/bench/command $(BUILD)/dominod
	@set -e; folder=$$(mktemp -d -p /dev/shm); trap 'rm -r "$$folder"' EXIT; cd "$$folder"; \
	DOMINOD=$(abspath $(BUILD))/dominod $(abspath $<) $(PARTS)

PEER_CPPFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags igraph))
$(BUILD)/tests/bench/peers.o tidy/tests/bench/peers.c: ALL_CPPFLAGS += $(PEER_CPPFLAGS)
$(BUILD)/tests/bench/solver: $(BUILD)/tests/bench/peers.o $(BUILD)/tests/bench/trial.o
$(BUILD)/tests/bench/solver: LDLIBS += -lbtf -ligraph

$(addprefix $(BUILD)/tests/bench/,solver scaling command): %: %.o $(BUILD)/tests/bench/measure.o \
		$(BUILD)/libsupport.a $(INTERNAL)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS)
