/* The "C" locale, which is all that libc++'s streams need and the only one here. */
#include "libc.h"

#include <ctype.h>

/* glibc's locale_t, whose tables libc++ reads. They run from -128 to 255. */
static struct Locale {
    void *categories[13];
    const unsigned short *classes;
    const int *lower, *upper;
} c_locale;

/* glibc numbers the bits of a class as a big-endian machine would. */
static unsigned short classes_of(int c) {
    return !!isupper(c) << 8 | !!islower(c) << 9 | !!isalpha(c) << 10 | !!isdigit(c) << 11 | !!isxdigit(c) << 12 |
           !!isspace(c) << 13 | (c >= ' ' && c <= '~') << 14 | !!isgraph(c) << 15 | (c == ' ' || c == '\t') | !!iscntrl(c) << 1 |
           !!ispunct(c) << 2 | !!isalnum(c) << 3;
}

static struct Locale *locale(void) {
    static unsigned short classes[384];
    static int lower[384], upper[384];
    if (!c_locale.classes) {
        for (int c = -128; c < 256; c++) {
            bool ascii = c >= 0 && c < 128;
            classes[c + 128] = ascii ? classes_of(c) : 0;
            lower[c + 128] = ascii ? tolower(c) : c;
            upper[c + 128] = ascii ? toupper(c) : c;
        }
        c_locale.lower = lower + 128, c_locale.upper = upper + 128, c_locale.classes = classes + 128;
    }
    return &c_locale;
}

static bool is_c(const char *name) { return !*name || strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0; }

struct Locale *LINUX(newlocale)(int categories, const char *name, struct Locale *base) { return is_c(name) ? locale() : NULL; }
struct Locale *LINUX(uselocale)(struct Locale *unused) { return locale(); }
void LINUX(freelocale)(struct Locale *unused) {}
const char *LINUX(setlocale)(int category, const char *name) { return !name || is_c(name) ? "C" : NULL; }

const unsigned short **LINUX(__ctype_b_loc)(void) { return &locale()->classes; }
const int **LINUX(__ctype_tolower_loc)(void) { return &locale()->lower; }
const int **LINUX(__ctype_toupper_loc)(void) { return &locale()->upper; }
size_t LINUX(__ctype_get_mb_cur_max)(void) { return 1; }

int LINUX(mbtowc)(uint32_t *letter, const unsigned char *text, size_t length) {
    if (!text) return 0;
    if (!length || *text > 127) return -1;
    if (letter) *letter = *text;
    return *text != 0;
}

size_t LINUX(wcrtomb)(char *text, uint32_t letter, void *state) {
    if (text && letter > 127) return errno = EILSEQ, -1;
    if (text) *text = letter;
    return 1;
}

float LINUX(strtof_l)(const char *text, char **end, struct Locale *unused) { return strtof(text, end); }
double LINUX(strtod_l)(const char *text, char **end, struct Locale *unused) { return strtod(text, end); }
int64_t LINUX(strtoll_l)(const char *text, char **end, int base, struct Locale *unused) { return strtoll(text, end, base); }
uint64_t LINUX(strtoull_l)(const char *text, char **end, int base, struct Locale *unused) { return strtoull(text, end, base); }
