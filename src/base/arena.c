#include "base/arena.h"

#include "base/memory.h"
#include "system.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The sanitizer sees an overrun only at the end of a block from malloc, and follows no pointer in
 * mapped memory. So under it blocks are not shared, and only the very largest are mapped. */
#ifdef __SANITIZE_ADDRESS__
#define SMALL_LIMIT 1
#define MAPPED_SIZE (128 << 20)
#else
#define SMALL_LIMIT 256
#define MAPPED_SIZE (4 << 20)
#endif

enum {
    BLOCK_ALIGNMENT = 64,
    SMALL_ALIGNMENT = 16,
    SMALL_BLOCK_SIZE = 4096,
    CHECKED_STEP = 32 << 20,
    FIRST_CAPACITY = 4,
};

/* Stands BLOCK_ALIGNMENT bytes before the memory that it hands out. */
typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t size;
} ArenaBlock;

typedef struct ArenaHold {
    struct ArenaHold *next;
    Arena *held;
} ArenaHold;

/* Large blocks are mapped: the kernel zeroes them, and huge pages spare most page faults. */
static ArenaBlock *block_map(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

static ArenaBlock *block_create(size_t size) {
    if (size >= MAPPED_SIZE) {
        return block_map(size);
    }
    void *memory = NULL;
    if (posix_memalign(&memory, BLOCK_ALIGNMENT, size) != 0) {
        return NULL;
    }
    return memset(memory, 0, size);
}

/* Overcommit would grant what the machine lacks, and kill the process at first use. So each time
 * that an arena has grown by a step, there must be room for the next step too. */
static bool has_room(const Arena *arena, size_t size) {
    const bool passes_step = (arena->size + size) / CHECKED_STEP != arena->size / CHECKED_STEP;
    return !passes_step || (double)size + CHECKED_STEP <= system_memory_room("");
}

static void *allocate_block(Arena *arena, size_t size) {
    ArenaBlock *block =
        has_room(arena, size + BLOCK_ALIGNMENT) ? block_create(size + BLOCK_ALIGNMENT) : NULL;
    if (block == NULL) {
        arena->refused_size = size + BLOCK_ALIGNMENT;
        memory_note_refusal(arena->refused_size);
        return NULL;
    }
    *block = (ArenaBlock){.next = arena->blocks, .size = size + BLOCK_ALIGNMENT};
    arena->blocks = block;
    arena->size += block->size;
    return (char *)block + BLOCK_ALIGNMENT;
}

static void *allocate_small(Arena *arena, size_t size) {
    const size_t padded = (size + SMALL_ALIGNMENT) & ~(size_t)(SMALL_ALIGNMENT - 1);
    if (padded > arena->spare_size) {
        char *block = allocate_block(arena, SMALL_BLOCK_SIZE);
        if (block == NULL) {
            return NULL;
        }
        arena->spare = block;
        arena->spare_size = SMALL_BLOCK_SIZE;
    }
    char *memory = arena->spare;
    arena->spare += padded;
    arena->spare_size -= padded;
    return memory;
}

void *arena_allocate(Arena *arena, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX) {
        arena->refused_size = SIZE_MAX;
        memory_note_refusal(SIZE_MAX);
        return NULL;
    }
    return size < SMALL_LIMIT ? allocate_small(arena, size) : allocate_block(arena, size);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t item_size) {
    void *copy = arena_allocate(arena, count, item_size);
    if (copy != NULL && count > 0) {
        memcpy(copy, items, count * item_size);
    }
    return copy;
}

/* The capacity is not stored: it is the count rounded up to a power of two. */
void *arena_grow(Arena *arena, void *items, size_t count, size_t item_size) {
    if (count == 0) {
        return arena_allocate(arena, FIRST_CAPACITY, item_size);
    }
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0) {
        return items;
    }
    void *grown = arena_allocate(arena, 2 * count, item_size);
    return grown == NULL ? NULL : memcpy(grown, items, count * item_size);
}

const char *arena_slice(Arena *arena, const char *text, size_t length) {
    char *copy = ARENA_ARRAY(arena, char, length + 1);
    return copy == NULL ? "" : memcpy(copy, text, length);
}

const char *arena_text(Arena *arena, const char *text) {
    return arena_slice(arena, text, strlen(text));
}

const char *arena_optional_text(Arena *arena, const char *text) {
    return text != NULL ? arena_text(arena, text) : NULL;
}

const char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);

    char *text = ARENA_ARRAY(arena, char, size);
    if (text == NULL || size == 0) {
        return "";
    }
    vsnprintf(text, size, format, arguments);
    return text;
}

const char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

Status arena_check(const Arena *arena, Error *error) {
    if (arena->refused_size == 0) {
        return STATUS_OK;
    }
    return memory_fail(arena->refused_size, error);
}

void arena_adopt(Arena *arena, Arena *from) {
    ArenaBlock **block_end = &from->blocks;
    while (*block_end != NULL) {
        block_end = &(*block_end)->next;
    }
    *block_end = arena->blocks;
    arena->blocks = from->blocks;

    ArenaHold **hold_end = &from->holds;
    while (*hold_end != NULL) {
        hold_end = &(*hold_end)->next;
    }
    *hold_end = arena->holds;
    arena->holds = from->holds;

    arena->size += from->size;
    if (from->refused_size != 0) {
        arena->refused_size = from->refused_size;
    }
    *from = (Arena){.references = from->references};
}

void arena_clear(Arena *arena) {
    for (const ArenaHold *hold = arena->holds; hold != NULL; hold = hold->next) {
        arena_release(hold->held);
    }
    while (arena->blocks != NULL) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        if (block->size >= MAPPED_SIZE) {
            munmap(block, block->size);
        } else {
            free(block);
        }
    }
    *arena = (Arena){.references = arena->references};
}

Arena *arena_create(void) {
    return arena_retain(calloc(1, sizeof(Arena)));
}

Arena *arena_retain(Arena *arena) {
    if (arena != NULL) {
        atomic_fetch_add(&arena->references, 1);
    }
    return arena;
}

void arena_release(Arena *arena) {
    if (arena != NULL && atomic_fetch_sub(&arena->references, 1) == 1) {
        arena_clear(arena);
        free(arena);
    }
}

void arena_hold(Arena *arena, Arena *other) {
    const bool just_held = arena->holds != NULL && arena->holds->held == other;
    if (other == NULL || other == arena || just_held) {
        return;
    }
    ArenaHold *hold = ARENA_NEW(arena, ArenaHold);
    if (hold != NULL) {
        *hold = (ArenaHold){.next = arena->holds, .held = arena_retain(other)};
        arena->holds = hold;
    }
}
