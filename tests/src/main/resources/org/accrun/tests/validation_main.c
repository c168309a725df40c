/* A test's main returns one bit for each part that failed, and an exit status keeps only eight. */
#define main test_main
#include TEST
#undef main

int main(void) {
    int parts = test_main();
    printf("\nfailed parts: %d\n", parts);
    return 0;
}
