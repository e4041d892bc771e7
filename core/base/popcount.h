/* The checker and the pictures count many bits, and plain x86-64 has no instruction for that.
 *
 * POPCOUNT_TASK(name) compiles the host_task `name`, with all that it calls in its file, once with
 * the instruction and once without. name_task calls the one for this processor. The attribute
 * target_clones would do as much, but its resolver runs before ThreadSanitizer is ready. */
#ifndef CORE_BASE_POPCOUNT_H
#define CORE_BASE_POPCOUNT_H

#include "core/base/host.h"

#ifdef __x86_64__
#define POPCOUNT_TARGET target("popcnt")
#define POPCOUNT_SUPPORTED __builtin_cpu_supports("popcnt")
#else
#define POPCOUNT_TARGET
#define POPCOUNT_SUPPORTED true
#endif

#define POPCOUNT_TASK(name)                                                                        \
    __attribute__((flatten, POPCOUNT_TARGET)) static void name##_counting(void *argument,          \
                                                                          size_t index)            \
    {                                                                                              \
        name(argument, index);                                                                     \
    }                                                                                              \
    static void name##_task(void *argument, size_t index)                                          \
    {                                                                                              \
        (POPCOUNT_SUPPORTED ? name##_counting : (name))(argument, index);                          \
    }

#endif
