/* Writes a table of numbers. */
#include "rounds.h"

static double work(void) {
    FILE *file = tmpfile();
    for (int i = 0; i < 100000; i++) fprintf(file, "%d %.6f %s\n", i, i * 0.37, "cell");
    long bytes = ftell(file);
    fclose(file);
    return bytes;
}

int main(int argc, char **argv) { return rounds(work, argv); }
