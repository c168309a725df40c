/* The JVM turns a fault into an InternalError by stepping over the instruction, and gives up on any whose length it does not know. */
#include <stdbool.h>
#include <string.h>

/* It may first finish a compiled loop, which could take hours. */
enum { MOST_SKIPS = 200000 };

/* Only the JVM's compiled code is in no library. */
static bool is_in_library(const void *code);

/* For an instruction of x86-64. */
static inline bool jvm_knows_length(unsigned char *code) {
    if (*code == 0x62 || *code == 0xc4 || *code == 0xc5) return true; /* AVX */
    bool narrow = *code == 0x66;
    while (*code == 0x66 || *code == 0xf2 || *code == 0xf3 || (*code & 0xf0) == 0x40) code++;
    if (*code == 0x0f) return memchr("\x10\x11\x2e\x2f\x58\x59\xaf\xb6\xb7\xbe\xbf", code[1], 11);
    if (narrow) return memchr("\x89\x8b\xc7", *code, 3);
    /* A load that extends the sign is as long as a plain one. */
    if (*code == 0x63 && !is_in_library(code)) *code = 0x8b;
    return (*code < 0x40 && (*code & 7) < 4) || memchr("\x69\x6b\x80\x81\x83\x85\x88\x89\x8a\x8b\xc6\xc7", *code, 12);
}
