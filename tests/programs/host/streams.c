// Arguments, input, exit handlers and the status pass through, and the last line needs no newline.
// test: args one two
// test: status 3
// test: devices host
#include <stdio.h>
#include <stdlib.h>

static void farewell(void) { printf("at exit"); }

int main(int argc, char **argv) {
    atexit(farewell);
    printf("%s|%s words%s\n", argv[1], argv[2], argc == 3 && !argv[3] ? "?" : "!");
    int sum = 0;
    for (int number; scanf("%d", &number) == 1;) sum += number;
    printf("sum %d\n", sum);
    exit(3);
}
