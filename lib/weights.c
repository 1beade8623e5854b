/* The shipped weights, built in. lib/pack_weights.py writes the file, and says how it is laid out. */
#include <stdint.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "tb_packed_weights: .incbin \"weights.bin\"\n"
        ".popsection");

typedef struct {
    char name[24];
    uint32_t start, size;
} Entry;

extern const Entry tb_packed_weights[] __attribute__((visibility("hidden")));

const uint8_t *tb_shipped_body(const char *name, size_t *size) {
    const Entry *entry = tb_packed_weights;
    while (entry->size && strcmp(entry->name, name)) entry++;
    *size = entry->size;
    return entry->size ? (const uint8_t *)tb_packed_weights + entry->start : NULL;
}
