// Each run makes one call, since the first that may have given the library a pointer makes all later ones safe.
#include "data.h"
#include "native.h"

static int global[N];

int main(int, char **arguments) {
    int *a = *arguments[1] == 'g' ? global : fresh();
    advance(a);
    Numbered numbered = {N, (long) a};
    View view = {a};
    switch (*arguments[1]) {
    case 'm': show("member", a, visit_numbered(&numbered)); break;
    case 'v': show("view", a, visit_view_at((long) &view)); break;
    case 'b': show("bytes", a, visit_bytes((unsigned char *) &view)); break;
    case 'g': show("global", a, visit_number((long) global)); break;
    }
}
