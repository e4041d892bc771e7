/* Instruction sets. The files of a folder named kernel/ are compiled once for each, with KERNEL_ISA
 * as its name, and all builds give the same results. */
#ifndef CORE_BASE_ISA_H
#define CORE_BASE_ISA_H

#include <stdbool.h>

enum isa {
    ISA_BASELINE,
    ISA_AVX2,
    ISA_AVX512,
    ISA_COUNT,
};

/* "baseline", "avx2" or "avx512": the values of DOMINOD_ISA. */
const char *isa_name(enum isa isa);
bool isa_supported(enum isa isa);
enum isa isa_best(void);

/* Within a kernel: `name` with this build's suffix, so that all builds link into one program. */
#define KERNEL(name) KERNEL_EXPAND(name, KERNEL_ISA)
#define KERNEL_EXPAND(name, isa) KERNEL_JOIN(name, isa)
#define KERNEL_JOIN(name, isa) name##_##isa

/* Outside: the address of that table or function in the build for a supported `isa`. */
#ifdef __x86_64__
#define KERNEL_FOR(isa, name)                                                                      \
    ((isa) == ISA_AVX512 ? &name##_avx512 : (isa) == ISA_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define KERNEL_FOR(isa, name) ((void)(isa), &name##_baseline)
#endif

#endif
