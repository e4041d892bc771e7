BUILD ?= build
CFLAGS ?= -O2 -g

LIBRARIES := libuv inih jansson libpng libsystemd
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wcast-qual -Wformat=2 -Wundef -Wvla -Wwrite-strings
ALL_CPPFLAGS = -I. -D_GNU_SOURCE $(shell pkg-config --cflags $(LIBRARIES)) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(CFLAGS)
LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm

# The kernel is one source, compiled once for each instruction set.
ISAS := baseline $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),avx2 avx512)
ISA_FLAGS_baseline := -Wno-psabi
ISA_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512vl -mavx512bw
KERNEL_SOURCES := $(wildcard core/solve/kernel/*.c)
KERNEL_OBJECTS := $(foreach isa,$(ISAS),$(KERNEL_SOURCES:%.c=$(BUILD)/%.$(isa).o))

SOURCES := $(wildcard core/*.c core/*/*.c config/*.c daemon/*.c daemon/*/*.c)
OBJECTS := $(filter-out %/main.o,$(SOURCES:%.c=$(BUILD)/%.o)) $(KERNEL_OBJECTS)

# Each tests/*/test_*.c is a cmocka program; tests/support/ is linked into all of them.
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c tests/daemon/test_*.c))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

.PHONY: all test clean
.SECONDARY:

all: $(BUILD)/dominod

$(BUILD)/dominod: $(BUILD)/daemon/main.o $(BUILD)/libdominod.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/libdominod.a: $(OBJECTS)
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

define KERNEL_RULE
$$(BUILD)/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(ALL_CPPFLAGS) $$(ALL_CFLAGS) $$(ISA_FLAGS_$(1)) -DKERNEL_ISA=$(1) -MMD -MP -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(KERNEL_RULE)))

$(TESTS): %: %.o $(BUILD)/libsupport.a $(BUILD)/libdominod.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

test: $(BUILD)/dominod $(TESTS)
	@set -e; for test in $(TESTS); do DOMINOD=$(abspath $(BUILD))/dominod $$test; done

clean:
	$(RM) -r $(BUILD)

-include $(wildcard tests/*/*.mk)
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
