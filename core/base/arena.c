#include "core/base/arena.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#if __has_include(<sanitizer/asan_interface.h>) /* its macros do nothing without ASan */
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

enum {
    COMMIT_STEP = 256 << 10, /* a multiple of every page size */
    HUGE_PAGE = 2 << 20,
};

static size_t round_up(size_t size, size_t step)
{
    return (size + step - 1) / step * step;
}

static bool budget_take(struct arena_budget *budget, size_t size)
{
    if (!budget)
        return true;
    size_t available = atomic_load(&budget->available);
    do {
        if (available < size)
            return false;
    } while (!atomic_compare_exchange_weak(&budget->available, &available, available - size));
    return true;
}

static void budget_return(struct arena_budget *budget, size_t size)
{
    if (budget)
        atomic_fetch_add(&budget->available, size);
}

static uint8_t *reserve_aligned(size_t size)
{
    uint8_t *const start =
        mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    const size_t before = round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start;
    if (before > 0)
        (void)munmap(start, before);
    (void)munmap(start + before + size, HUGE_PAGE - before);
    return start + before;
}

bool arena_open(struct arena *arena, size_t capacity, struct arena_budget *budget)
{
    if (capacity > SIZE_MAX / 2) {
        errno = ENOMEM;
        return false;
    }
    const size_t reserved = round_up(capacity, COMMIT_STEP);
    uint8_t *const base = reserve_aligned(reserved);
    if (!base)
        return false;
    /* Huge pages spare a large board most page faults and TLB misses. The start goes without, so
     * that an idle worker holds little. This is only advice: a kernel may not have them. */
    if (reserved > ARENA_KEPT)
        (void)madvise(base + ARENA_KEPT, reserved - ARENA_KEPT, MADV_HUGEPAGE);
    *arena = (struct arena){.base = base, .reserved = reserved, .budget = budget};
    return true;
}

void arena_close(struct arena *arena)
{
    ASAN_UNPOISON_MEMORY_REGION(arena->base, arena->committed);
    (void)munmap(arena->base, arena->reserved);
    budget_return(arena->budget, arena->committed);
    *arena = (struct arena){0};
}

static bool commit_up_to(struct arena *arena, size_t end)
{
    uint8_t *const start = arena->base + arena->committed;
    const size_t size = round_up(end, COMMIT_STEP) - arena->committed;
    if (!budget_take(arena->budget, size))
        return false;
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) {
        budget_return(arena->budget, size);
        return false;
    }
    ASAN_POISON_MEMORY_REGION(start, size);
    arena->committed += size;
    return true;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    const size_t start = round_up(arena->used, ARENA_ALIGNMENT);
    size_t total;
    arena->outgrown =
        __builtin_mul_overflow(count, size, &total) || total > arena->reserved - start;
    if (arena->outgrown)
        return NULL;
    if (start + total > arena->committed && !commit_up_to(arena, start + total))
        return NULL;
    arena->used = start + total;
    if (arena->dirty < arena->used)
        arena->dirty = arena->used;
    ASAN_UNPOISON_MEMORY_REGION(arena->base + start, total);
    return arena->base + start;
}

void *arena_alloc_zeroed(struct arena *arena, size_t count, size_t size)
{
    /* Fresh pages are left untouched, so they cost nothing until they are used. */
    const uint8_t *const fresh = arena->base + arena->dirty;
    uint8_t *const memory = arena_alloc(arena, count, size);
    if (!memory || memory >= fresh)
        return memory;
    const size_t stale = (size_t)(fresh - memory);
    return memset(memory, 0, count * size < stale ? count * size : stale);
}

size_t arena_mark(const struct arena *arena)
{
    return arena->used;
}

void arena_rewind(struct arena *arena, size_t mark)
{
    ASAN_POISON_MEMORY_REGION(arena->base + mark, arena->used - mark);
    arena->used = mark;
}

void arena_release(struct arena *arena)
{
    arena_rewind(arena, 0);
    if (arena->committed == 0 || madvise(arena->base, arena->committed, MADV_DONTNEED) != 0 ||
        mprotect(arena->base, arena->committed, PROT_NONE) != 0)
        return; /* any pages stay ours, and stay counted */
    ASAN_UNPOISON_MEMORY_REGION(arena->base, arena->committed);
    budget_return(arena->budget, arena->committed);
    arena->committed = 0;
    arena->dirty = 0;
}

void arena_reset(struct arena *arena)
{
    if (arena->committed > ARENA_KEPT)
        arena_release(arena);
    else
        arena_rewind(arena, 0);
}
