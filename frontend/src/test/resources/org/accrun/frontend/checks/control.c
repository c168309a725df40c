#include "check.h"

OUT_OF_LINE int classify(int n) {
    int score = 0;
    switch (n) {
    case 0: score += 1; /* falls through */
    case 1: score += 10; break;
    case 5 ... 9: return -1;
    case 100: score = 7; /* falls through */
    default: score += 100;
    }
    return score;
}

OUT_OF_LINE int rotate(int steps) {
    int a = 1, b = 2, c = 3;
    while (steps--) {
        int t = a;
        a = b, b = c, c = t;
    }
    return 100 * a + 10 * b + c;
}

OUT_OF_LINE int lagging(int n) {
    int previous = -1, i = 0;
    do previous = i++;
    while (i < n);
    return previous;
}

OUT_OF_LINE int search(int n, int wanted) {
    int i, j = 0, skipped = 0;
    for (i = 0; i < n; i++) {
        if (i == 1) continue;
        for (j = 0; j < n; j++) {
            if (j > i) break;
            if (j == 2) { skipped++; goto next; }
            if (i * 10 + j == wanted) goto found;
            if (wanted < 0) return -2;
        }
    next:;
    }
    return -skipped * 10;
found:
    return i * 100 + j;
}

/* The loop has two entries. */
OUT_OF_LINE int irreducible(int n, int late) {
    int sum = 0;
    if (late) goto middle;
    while (n > 0) {
        sum += 100;
    middle:
        sum += n--;
    }
    return sum;
}

OUT_OF_LINE int duff(int count) {
    int done = 0, rounds = (count + 2) / 3;
    switch (count % 3) {
    case 0: do { done++;
    case 2: done++;
    case 1: done++;
        } while (--rounds > 0);
    }
    return done;
}

OUT_OF_LINE int collatz(int n) {
    int steps = 0;
    while (1) {
        if (n == 1) break;
        steps++;
        if (n % 2) { n = 3 * n + 1; continue; }
        n /= 2;
    }
    return steps;
}

OUT_OF_LINE int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

/* The array keeps its values from one iteration to the next, though only the loop uses it. */
OUT_OF_LINE int carried(int n) {
    int seen[8], last = 0;
    for (int i = 0; i < n; i++) last = seen[i] = i ? seen[i - 1] * 2 : 1;
    return last;
}

OUT_OF_LINE int bypassed(int n) {
    if (n) goto inside;
    {
        int cells[4];
        cells[n] = 5;
    inside:
        cells[n + 1] = 6;
        return cells[V(n) + 1];
    }
}

static int twice(int x) { return 2 * x; }
static int negate(int x) { return -x; }

CHECKS(
    assert(classify(V(0)) == 11 && classify(V(1)) == 10 && classify(V(7)) == -1);
    assert(classify(V(100)) == 107 && classify(V(3)) == 100);
    assert(rotate(V(1)) == 231 && rotate(V(5)) == 312);
    assert(lagging(V(5)) == 4 && lagging(V(0)) == 0);
    assert(search(V(5), 31) == 301 && search(V(5), 99) == -30 && search(V(5), -1) == -2);
    assert(irreducible(V(3), V(0)) == 306 && irreducible(V(3), V(1)) == 206);
    assert(duff(V(7)) == 7 && duff(V(9)) == 9 && duff(V(2)) == 2);
    assert(collatz(V(27)) == 111);
    assert(fibonacci(V(10)) == 55);
    assert(carried(V(8)) == 128);
    assert(bypassed(V(0)) == 6 && bypassed(V(2)) == 6);
    int (*f)(int) = V(1) ? twice : negate;
    assert(V(f)(21) == 42)
)
