int main(void) {
    char values[4] = {1, 2, 3, 4};
#pragma acc parallel loop
    for (int i = 0; i < 4; i++) values[i] *= 3;
    return values[3] != 12;
}
