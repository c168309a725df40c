// Members that are mapped one by one do not lie on the device as they do on the host.
// test(separate): warning 0: some members of g are present
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000 };

struct Grid {
    double first[N];
    int n;
    double a[N], unused[N], b[N];
    double scale, *p, total;
    int count, at[N];
    float small[4], other[4];
} g;

static void show(const char *what, struct Grid *grid) {
    printf("%s: %g %g\n", what, grid->b[5], grid->b[N - 1]);
    grid->b[5] = grid->b[N - 1] = 0;
}

static void fill(struct Grid *grid) {
    grid->n = N;
    grid->scale = 3;
    for (int i = 0; i < N; i++) grid->a[i] = i, grid->first[i] = -i, grid->at[i] = N - 1 - i;
}

int main(void) {
    struct Grid *all = calloc(3, sizeof *all), *h = &all[1];
    int k = 1;
    fill(&g);
    fill(h);
    g.p = calloc(N, sizeof *g.p);

#pragma acc parallel loop copyin(g.a) copyout(g.b)
    for (int i = 0; i < N; i++) g.b[i] = g.a[i] * 2;
    show("whole members", &g);

#pragma acc parallel loop copyin(h->a[0:N], h->scale) copyout(h->b[0:N])
    for (int i = 0; i < N; i++) h->b[i] = h->a[i] * h->scale;
    show("through a pointer", h);

#pragma acc parallel loop copyin(all[k].first, all[k].at) copyout(all[k].b)
    for (int i = 0; i < N; i++) all[k].b[all[k].at[i]] = all[k].first[all[k].at[i]];
    show("of an element", h);

#pragma acc parallel loop copyin(g.a[0:N]) copyout(g.b[0:N])
    for (int i = 0; i < g.n; i++) g.b[i] = g.a[i] * g.scale;
    show("with absent scalars", &g);

#pragma acc enter data copyin(g.first, g.at)
#pragma acc enter data create(g.b)
    for (int step = 0; step < 4; step++) {
#pragma acc kernels
        for (int i = 0; i < N; i++) g.b[i] = g.first[i * 7 % N] + step;
    }
#pragma acc update self(g.b)
    show("entered in turn", &g);

#pragma acc parallel loop
    for (int i = 0; i < N; i++) g.b[i] = g.a[g.at[i]];
#pragma acc exit data copyout(g.b) delete(g.first)
    show("an absent array is read", &g);

#pragma acc parallel loop
    for (int i = 0; i < N; i++) g.b[g.at[i]] = g.first[g.at[i]] - 1;
#pragma acc exit data delete(g.at)
    show("an absent array is written", &g);

    // Where `a` ends, `unused` starts.
#pragma acc parallel loop copy(g.unused) copyin(g.a)
    for (int i = 0; i < N; i++)
        for (const double *p = g.a + i; p != g.a + N; p++) g.unused[i] += *p;
    printf("%g\n", g.unused[N - 3]);

#pragma acc parallel loop copy(g.count, g.total) copyin(g.a)
    for (int i = 0; i < N; i++) {
#pragma acc atomic
        g.count++;
#pragma acc atomic
        g.total += g.a[i];
    }
    printf("%d %g\n", g.count, g.total);

#pragma acc serial copy(g.count, g.total, g.p[0:N], g.small, g.other)
    {
        g.count = 1;
        g.total = 2;
        for (int i = 0; i < N; i++) g.p[i] = g.small[i % 4] = g.other[3 - i % 4] = i;
    }
    printf("%d %g %g %g %g\n", g.count, g.total, g.p[5], g.small[0], g.other[0]);
}
