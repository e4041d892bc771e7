# make            builds $(BUILD)/dominod
# make test       runs the tests
# make lint       checks all code, or only FILES='a.c b.sh'
# tests/*/*.mk add bench, soak and fuzz.

BUILD ?= build
CFLAGS ?= -O2 -g

.PHONY: all test lint packages clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/dominod

# ---- Debian packages
# A goal with a list PACKAGES_<goal> first installs what is missing of it and of BUILD_PACKAGES.
# Any other goal only names what is missing. Rules that need a package wait for `| packages`.

build_depends = $(shell sed -n 's/^ \([a-z0-9.+-]*\)$(1),$$/\1/p' debian/control)
BUILD_PACKAGES := gcc libc6-dev $(call build_depends,)
PACKAGES_test := $(call build_depends, <!nocheck>)
PACKAGES_lint = clang-format clang-tidy shellcheck $(PACKAGES_test) $(PACKAGES_bench)
WANTED_PACKAGES = $(sort $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal))))

packages:
	@$(if $(WANTED_PACKAGES),debian/need-packages --install $(sort $(BUILD_PACKAGES) $(WANTED_PACKAGES)),\
		{ $(CC) --version && pkg-config --exists $(LIBRARIES); } >/dev/null 2>&1 || \
		debian/need-packages $(BUILD_PACKAGES))

# ---- The program

LIBRARIES := libuv inih jansson libpng libsystemd
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wcast-qual -Wformat=2 -Wundef -Wvla -Wwrite-strings
ALL_CPPFLAGS = -I. -D_GNU_SOURCE $(shell pkg-config --cflags $(LIBRARIES)) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(CFLAGS)
LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm

# The kernel is one source, compiled once for each instruction set. The compiler may not be
# installed yet when this is read.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null || uname -m)
ISAS := baseline $(if $(filter x86_64%,$(MACHINE)),avx2 avx512)
ISA_FLAGS_baseline := -Wno-psabi
ISA_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512vl -mavx512bw
KERNEL_SOURCES := $(wildcard core/solve/kernel/*.c)
KERNEL_OBJECTS := $(foreach isa,$(ISAS),$(KERNEL_SOURCES:%.c=$(BUILD)/%.$(isa).o))

SOURCES := $(wildcard core/*.c core/*/*.c config/*.c daemon/*.c daemon/*/*.c)
OBJECTS := $(filter-out %/main.o,$(SOURCES:%.c=$(BUILD)/%.o)) $(KERNEL_OBJECTS)

$(BUILD)/dominod: $(BUILD)/daemon/main.o $(BUILD)/libdominod.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/libdominod.a: $(OBJECTS)

$(BUILD)/%.a:
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | packages
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# The kernel relies on inlining, so it is optimised unless CFLAGS names a level of its own.
define KERNEL_RULE
$$(BUILD)/%.$(1).o: %.c | packages
	@mkdir -p $$(@D)
	$$(CC) $$(ALL_CPPFLAGS) -O2 $$(ALL_CFLAGS) $$(ISA_FLAGS_$(1)) -DKERNEL_ISA=$(1) -MMD -MP -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

clean:
	$(RM) -r $(BUILD)

# ---- Tests
# Each tests/*/test_*.c is a cmocka program; tests/support/ is linked into all of them.

TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c tests/daemon/test_*.c))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)

$(TESTS): %: %.o $(BUILD)/libsupport.a $(BUILD)/libdominod.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

test: $(BUILD)/dominod $(TESTS)
	@failed=; \
	for test in $(TESTS); do \
		DOMINOD=$(abspath $(BUILD))/dominod $$test || failed="$$failed $$test"; \
	done; \
	if [ -n "$$failed" ]; then echo "FAILED:$$failed"; exit 1; fi; \
	echo "All $(words $(TESTS)) test programs passed."

# ---- Lint
# One target per file, so that `make -j -k lint` shares the work and reports everything.

FILES = $(shell find .ci config core daemon debian docs systemd tests -type f 2>/dev/null)
LINT_C := $(filter %.c %.h,$(FILES))
LINT_SHELL := $(shell grep -lE '^\#(!/bin/(ba)?sh| shellcheck shell=)' /dev/null $(FILES))
TIDY := $(addprefix tidy/,$(filter %.c,$(LINT_C)))

.PHONY: lint-format lint-shell $(TIDY)
lint: lint-format lint-shell $(TIDY)

lint-format: | packages
	$(if $(LINT_C),@clang-format --dry-run --Werror $(LINT_C))

lint-shell: | packages
	$(if $(LINT_SHELL),@shellcheck --external-sources $(LINT_SHELL))

tidy/core/solve/kernel/%: LINT_FLAGS += $(ISA_FLAGS_baseline) -DKERNEL_ISA=baseline
$(TIDY): tidy/%: | packages
	@clang-tidy --quiet $* -- $(ALL_CPPFLAGS) -std=c11 $(WARNINGS) -fno-caret-diagnostics $(LINT_FLAGS)

-include $(wildcard tests/*/*.mk)
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
