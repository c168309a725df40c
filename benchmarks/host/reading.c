/* Reads a sparse matrix as text, once with fscanf and once line by line. */
#include <stdlib.h>
#include "rounds.h"

static FILE *file;

static double work(void) {
    double sum = 0, value;
    int row, column;
    char line[100], *rest;
    rewind(file);
    while (fscanf(file, "%d %d %lf", &row, &column, &value) == 3) sum += row + column + value;
    rewind(file);
    while (fgets(line, sizeof line, file)) {
        sum += strtol(line, &rest, 10);
        sum += strtol(rest, &rest, 10);
        sum += strtod(rest, NULL);
    }
    return sum;
}

int main(int argc, char **argv) {
    file = tmpfile();
    for (int i = 0; i < 100000; i++) fprintf(file, "%d %d %.12g\n", i / 5, i % 977, 1.0 / (i + 1));
    return rounds(work, argv);
}
