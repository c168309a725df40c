// The program names no function of the library.
#include "data.h"
#include "native.h"

int main() {
    int *a = fresh();
    show("variable", a, native::visitor(a));
}
