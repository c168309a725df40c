/* Files hold the same bytes as on Linux, with no carriage returns added or taken away, and their names are UTF-8. */
#include "libc.h"

#include <direct.h>
#include <fcntl.h>
#include <io.h>

typedef struct {
    wchar_t text[1024];
} Wide;

static Wide wide(const char *text) {
    Wide result;
    if (strcmp(text, "/dev/null") == 0) text = "NUL";
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, result.text, ARRAYSIZE(result.text))) result.text[0] = 0;
    return result;
}

static Wide binary(const char *mode) {
    Wide result = {{mode[0], 'b'}};
    if (strchr(mode, '+')) wcscat(result.text, L"+");
    if (strchr(mode, 'x')) wcscat(result.text, L"x");
    return result;
}

FILE *LINUX(fopen)(const char *name, const char *mode) { return _wfopen(wide(name).text, binary(mode).text); }
FILE *LINUX(fopen64)(const char *name, const char *mode) { return LINUX(fopen)(name, mode); }
FILE *LINUX(freopen)(const char *name, const char *mode, FILE *file) { return _wfreopen(wide(name).text, binary(mode).text, file); }
int LINUX(remove)(const char *name) { return _wremove(wide(name).text); }
int LINUX(unlink)(const char *name) { return _wremove(wide(name).text); }
int LINUX(mkdir)(const char *name, unsigned mode) { return _wmkdir(wide(name).text); }
int LINUX(rmdir)(const char *name) { return _wrmdir(wide(name).text); }

/* Windows has no mode for files that can be run. */
int LINUX(access)(const char *name, int mode) { return _waccess(wide(name).text, mode & 6); }

int LINUX(rename)(const char *from, const char *to) {
    return MoveFileExW(wide(from).text, wide(to).text, MOVEFILE_REPLACE_EXISTING) ? 0 : _wrename(wide(from).text, wide(to).text);
}

/* Linux's modes are 0 for full, 1 for lines and 2 for none. Windows cannot buffer by lines. */
int LINUX(setvbuf)(FILE *file, char *buffer, int mode, size_t size) {
    return setvbuf(file, buffer, mode ? _IONBF : _IOFBF, size > 1 ? size : BUFSIZ);
}

int64_t LINUX(getdelim)(char **line, size_t *room, int delimiter, FILE *file) {
    size_t length = 0;
    for (int letter = ~delimiter; letter != delimiter && (letter = getc(file)) != EOF;) {
        if (!*line || length + 2 > *room) {
            char *larger = LINUX(realloc)(*line, 2 * length + 120);
            if (!larger) return -1;
            *line = larger, *room = 2 * length + 120;
        }
        (*line)[length++] = letter, (*line)[length] = 0;
    }
    return length ? length : -1;
}

int64_t LINUX(getline)(char **line, size_t *room, FILE *file) { return LINUX(getdelim)(line, room, '\n', file); }
int LINUX(pipe)(int *descriptors) { return _pipe(descriptors, 4096, _O_BINARY); }

/* Linux fails for memory that cannot be read, which is how accrun tests an address. */
int64_t LINUX(write)(int descriptor, const void *bytes, size_t count) {
    DWORD written;
    return WriteFile((HANDLE)_get_osfhandle(descriptor), bytes, min(count, INT_MAX), &written, NULL) ? (int64_t)written : -1;
}

int64_t LINUX(read)(int descriptor, void *bytes, size_t count) { return _read(descriptor, bytes, min(count, INT_MAX)); }
