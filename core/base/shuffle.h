/* SHUFFLE(one, other, INDEX...) picks lanes from two integer vectors of one type into a third.
 * The indices are constants, and count on from the lanes of `one` into those of `other`.
 * gcc has clang's builtin only from version 12. */
#ifndef CORE_BASE_SHUFFLE_H
#define CORE_BASE_SHUFFLE_H

#ifdef __clang__
#define SHUFFLE(one, other, ...) __builtin_shufflevector(one, other, __VA_ARGS__)
#else
#define SHUFFLE(one, other, ...) __builtin_shuffle(one, other, (__typeof__(one)){__VA_ARGS__})
#endif

#endif
