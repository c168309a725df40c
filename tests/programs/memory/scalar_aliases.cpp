// A shared scalar is the same under its name and through any pointer. A private one is under its name alone.
// test(separate): warning 0: other compilers need
#include <cstdio>

static int level = 1;
struct Box { int *inside; };

static void twice(int &first, int &second, int *seen) {
#pragma acc kernels copy(seen[0:1])
    {
        first += 1;
        second *= 10;
        seen[0] = first;
    }
}

int main() {
    int x = 2, seen = 0, *p = &x, *q = &level;
#pragma acc kernels
    {
        *p = 5;
        seen = x;
        x += *p;
    }
    std::printf("%d %d\n", seen, x);

    twice(x, x, &seen);
    std::printf("%d %d\n", seen, x);

#pragma acc serial copy(seen, q[0:1])
    {
        *q = 7;
        seen = level;
    }
    std::printf("%d %d\n", seen, level);

    Box *boxes = new Box[40];
    for (int i = 0; i < 40; i++) boxes[i].inside = &x;
#pragma acc serial copy(x, seen)
    for (int i = 0; i < 40; i++) seen = x, *boxes[i].inside += 1;
    std::printf("%d %d\n", seen, x);

    int a[6] = {1, 2, 3, 4, 5, 6}, *window = a, *same = a;
#pragma acc parallel loop firstprivate(window[1:4]) copy(same[0:6])
    for (int i = 1; i < 5; i++) same[i] = window[5 - i];
    std::printf("%d %d %d\n", a[0], a[1], a[4]);
}
