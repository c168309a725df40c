/* printf and scanf. Windows does the work, with a format in which `long` is `long long`. */
#include "libc.h"

enum { MOST_ARGUMENTS = 256 };

/* Linux's va_list: the saved registers, with a cursor for each kind, and then the stack. */
typedef struct {
    unsigned integer, real;
    char *stack, *registers;
} Arguments;

/* Windows' va_list is such a stack and no more. */
static Arguments of_windows(va_list list) { return (Arguments){48, 176, list, NULL}; }

static uint64_t next(Arguments *from, bool real) {
    char *place = !real && from->integer < 48 ? from->registers + (from->integer += 8) - 8
                  : real && from->real < 176  ? from->registers + (from->real += 16) - 16
                                              : (from->stack += 8) - 8;
    return *(uint64_t *)place;
}

typedef struct {
    char *format;
    uint64_t values[MOST_ARGUMENTS];
    int count;
} Call;

static void pass(Call *call, uint64_t value) {
    if (call->count == MOST_ARGUMENTS) refuse("a format with more than 256 values");
    call->values[call->count++] = value;
}

/* Copies the length and the letter of a conversion, and gives the letter. */
static char convert(const char **in, char **out) {
    size_t length = strspn(*in, "hlLqjzt");
    char letter = (*in)[length], first = length ? **in : 0;
    bool real = letter && strchr("aAeEfFgG", letter), text = letter && strchr("cs[", letter);
    if (!letter || !strchr("diouxXnpcs[%aAeEfFgG", letter)) refuse("this conversion in a format");
    if (real && first == 'L') refuse("long double in a format");
    if (text && first) refuse("wide text in a format");
    const char *size = !first ? "" : real ? "l" : first != 'h' ? "ll" : length == 1 ? "h" : "hh";
    *out += strlen(strcpy(*out, size));
    *(*out)++ = letter;
    *in += length + 1;
    return letter;
}

/* Windows spells pointers and NaN otherwise. Gives the conversion that began at `start` the letters `to`. */
static char *respell(char *start, char *end, const char *to) {
    char *out = start + 1;
    for (char *in = out; in < end && *in != '.' && strchr("-+ #*0123456789", *in); in++)
        if (!strchr("+ #", *in) && (*in != '0' || (out[-1] >= '0' && out[-1] <= '9'))) *out++ = *in;
    return out + strlen(strcpy(out, to));
}

static void translate(Call *call, const char *in, Arguments from, bool scanning) {
    char *out = call->format = malloc(4 * strlen(in) + 1);
    call->count = 0;
    while ((*out = *in++)) {
        char *start = out++;
        if (*start != '%') continue;
        bool skipped = false, starred_precision = false;
        for (; *in && strchr("-+ #'0123456789.*", *in); in++) {
            if (*in == '*' && !(skipped = scanning)) pass(call, next(&from, false));
            starred_precision |= *in == '*' && in[-1] == '.';
            if (*in != '\'') *out++ = *in;
        }
        char letter = convert(&in, &out);
        if (letter == '[') {
            const char *end = strchr(in + (*in == '^') + 1, ']');
            if (!end) refuse("this conversion in a format");
            while (in <= end) *out++ = *in++;
        }
        if (letter == '%' || skipped) continue;
        bool real = !scanning && strchr("aAeEfFgG", letter);
        uint64_t value = next(&from, real);
        if (!scanning && letter == 'p') {
            out = respell(start, out, "s");
            if (value) {
                memmove(start + 2, start + 1, out - start - 2);
                start[1] = '#';
                out += strlen(strcpy(out, "llx"));
            } else {
                value = (uintptr_t) "(nil)";
            }
        } else if (real && value << 1 > 0x7ffULL << 53) {
            out = respell(start, out, "s");
            call->count -= starred_precision;
            const char *sign_and_word = letter < 'a' ? "-NAN" : "-nan";
            value = (uintptr_t) (sign_and_word + !(value >> 63));
        }
        pass(call, value);
    }
}

/* Rounds exactly, and counts as C99 says. */
enum { STANDARD = 0x20 | 0x02 };

int LINUX(vfprintf)(FILE *file, const char *format, Arguments *from) {
    Call call;
    translate(&call, format, *from, false);
    int result = __stdio_common_vfprintf(STANDARD, file, call.format, NULL, (va_list)call.values);
    free(call.format);
    return result;
}

int LINUX(vsnprintf)(char *text, size_t room, const char *format, Arguments *from) {
    Call call;
    translate(&call, format, *from, false);
    int result = __stdio_common_vsprintf(STANDARD, room ? text : NULL, room, call.format, NULL, (va_list)call.values);
    free(call.format);
    return result;
}

int LINUX(vprintf)(const char *format, Arguments *from) { return LINUX(vfprintf)(stdout, format, from); }
int LINUX(vsprintf)(char *text, const char *format, Arguments *from) { return LINUX(vsnprintf)(text, INT_MAX, format, from); }

int LINUX(vasprintf)(char **text, const char *format, Arguments *from) {
    int length = LINUX(vsnprintf)(NULL, 0, format, from);
    return length >= 0 && (*text = malloc(length + 1)) ? LINUX(vsprintf)(*text, format, from) : -1;
}

int LINUX(vfscanf)(FILE *file, const char *format, Arguments *from) {
    Call call;
    translate(&call, format, *from, true);
    int result = __stdio_common_vfscanf(0, file, call.format, NULL, (va_list)call.values);
    free(call.format);
    return result;
}

int LINUX(vsscanf)(const char *text, const char *format, Arguments *from) {
    Call call;
    translate(&call, format, *from, true);
    int result = __stdio_common_vsscanf(0, text, -1, call.format, NULL, (va_list)call.values);
    free(call.format);
    return result;
}

#define VARIADIC(name, parameters, function, ...) \
    int LINUX(name) parameters {                  \
        va_list list;                             \
        va_start(list, format);                   \
        Arguments from = of_windows(list);        \
        return LINUX(function)(__VA_ARGS__, format, &from); \
    }

#define SCANNERS(prefix)                                                                 \
    VARIADIC(prefix##scanf, (const char *format, ...), vfscanf, stdin)                   \
    VARIADIC(prefix##fscanf, (FILE *file, const char *format, ...), vfscanf, file)       \
    VARIADIC(prefix##sscanf, (const char *text, const char *format, ...), vsscanf, text)

#define LIST_SCANNERS(prefix)                                                                                                     \
    int LINUX(prefix##vfscanf)(FILE *file, const char *format, Arguments *from) { return LINUX(vfscanf)(file, format, from); }     \
    int LINUX(prefix##vsscanf)(const char *text, const char *format, Arguments *from) { return LINUX(vsscanf)(text, format, from); }

VARIADIC(printf, (const char *format, ...), vfprintf, stdout)
VARIADIC(fprintf, (FILE *file, const char *format, ...), vfprintf, file)
VARIADIC(sprintf, (char *text, const char *format, ...), vsprintf, text)
VARIADIC(snprintf, (char *text, size_t room, const char *format, ...), vsnprintf, text, room)
VARIADIC(asprintf, (char **text, const char *format, ...), vasprintf, text)
SCANNERS()
SCANNERS(__isoc99_)
SCANNERS(__isoc23_)
LIST_SCANNERS(__isoc99_)
LIST_SCANNERS(__isoc23_)
