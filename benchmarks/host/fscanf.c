/* Reads a table of numbers. */
#include "rounds.h"

static double work(void) {
    static FILE *file;
    if (!file) {
        file = tmpfile();
        for (int i = 0; i < 100000; i++) fprintf(file, "%d %.6f\n", i, i * 0.37);
    }
    rewind(file);
    double sum = 0, value;
    for (int index; fscanf(file, "%d %lf", &index, &value) == 2;) sum += index + value;
    return sum;
}

int main(int argc, char **argv) { return rounds(work, argv); }
