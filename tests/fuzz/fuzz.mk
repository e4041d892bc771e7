# `make fuzz` builds each tests/fuzz/fuzz_NAME.c with libFuzzer, ASan and UBSan, and runs it for
# FUZZ_SECONDS; `make fuzz-NAME` runs one. A target starts from FUZZ_SEEDS_NAME, by default the
# example boards, and keeps its corpus and any failing input in $(BUILD)/fuzz/corpus/.

FUZZ_SECONDS ?= 600
FUZZ_SEEDS_verdict := tests/fuzz/verdicts
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_GOALS := $(addprefix fuzz-,$(FUZZ_NAMES))
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
$(foreach goal,fuzz $(FUZZ_GOALS),$(eval PACKAGES_$(goal) = $$(PACKAGES_test) clang libclang-rt-dev))

.PHONY: fuzz fuzzers $(FUZZ_GOALS)
fuzz: $(FUZZ_GOALS)

fuzzers: | packages
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' \
		$(addprefix $(FUZZ_BUILD)/fuzz_,$(FUZZ_NAMES))

$(FUZZ_GOALS): fuzz-%: fuzzers
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(FUZZ_BUILD)/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=30 \
		-artifact_prefix=$(FUZZ_BUILD)/corpus/$*- $(FUZZ_BUILD)/corpus/$* \
		$(or $(FUZZ_SEEDS_$*),tests/boards)

$(addprefix $(BUILD)/fuzz_,$(FUZZ_NAMES)): $(BUILD)/%: $(BUILD)/tests/fuzz/%.o $(BUILD)/libsupport.a \
		$(INTERNAL)
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka
