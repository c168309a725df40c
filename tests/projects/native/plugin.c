/* A library that is loaded while the program runs. Each copy of it has its own regions and its own FACTOR. */
static int factor[4] = {FACTOR, FACTOR, FACTOR, FACTOR};
#pragma acc declare copyin(factor)

void scale(int *cells, int count) {
#pragma acc parallel loop present(cells[0:count])
    for (int i = 0; i < count; i++) cells[i] *= factor[i % 4];
}
