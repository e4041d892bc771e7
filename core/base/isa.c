#include "core/base/isa.h"

const char *isa_name(enum isa isa)
{
    static const char *const names[ISA_COUNT] = {
        [ISA_BASELINE] = "baseline",
        [ISA_AVX2] = "avx2",
        [ISA_AVX512] = "avx512",
    };
    return names[isa];
}

#ifdef __x86_64__

/* These tests mirror the Makefile's flags for each build of the kernel. */
bool isa_supported(enum isa isa)
{
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
                      __builtin_cpu_supports("fma");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    return isa == ISA_BASELINE || (isa == ISA_AVX2 && avx2) || (isa == ISA_AVX512 && avx512);
}

#else

bool isa_supported(enum isa isa)
{
    return isa == ISA_BASELINE;
}

#endif

enum isa isa_best(void)
{
    enum isa isa = ISA_COUNT - 1;
    while (!isa_supported(isa))
        isa--;
    return isa;
}
