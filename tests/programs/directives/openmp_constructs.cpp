// Each construct of OpenMP 4.5 for the host, and a team whose threads launch regions. The output is GCC's.
// test: env OMP_NUM_THREADS=3 OMP_SCHEDULE=guided,2
#include <cstdio>
#include <numeric>
#include <omp.h>
#include <string>
#include <vector>

static int own = 5;
#pragma omp threadprivate(own)
#pragma omp declare reduction(join : std::vector<int> : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))

static long fibonacci(int n) {
    long a, b;
    if (n < 2) return n;
#pragma omp task shared(a) final(n < 8)
    a = fibonacci(n - 1);
#pragma omp task shared(b) untied
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static void orphan(int *total) {
#pragma omp for schedule(dynamic, 3) nowait
    for (unsigned long i = 0; i < 50; i++) {
#pragma omp atomic
        *total += i;
    }
}

static void sharing() {
    std::string order, owners(10, ' ');
    std::vector<int> all, start{1, 2};
    int last = 0, total = 0, sections = 0, table[3] = {};
#pragma omp parallel firstprivate(start)
    {
        start.push_back(omp_get_thread_num());
#pragma omp for ordered schedule(dynamic)
        for (int i = 20; i > 0; i -= 2) {
            if (i % 3 == 0) continue;
#pragma omp ordered
            order += char('a' + i);
        }
#pragma omp for schedule(static, 2) lastprivate(last)
        for (int i = 0; i < 10; i++) owners[i] = '0' + start.back(), last = i * i;
#pragma omp for schedule(runtime) reduction(join : all) reduction(+ : table[:3]) collapse(2)
        for (long j = 0; j < 7; j++)
            for (long i = 0; i < 5; i++) all.push_back(j * i), table[j % 3] += i;
#pragma omp sections reduction(| : sections)
        {
            sections |= 1;
#pragma omp section
            sections |= 4;
        }
        orphan(&total);
    }
    orphan(&total);
    printf("%s %s %d %d %d %d %d %zu\n", order.c_str(), owners.c_str(), last, std::accumulate(all.begin(), all.end(), 0), table[0], sections, total, start.size());
}

static void threads() {
    int sum = 0, agreed = 0, inner = 0;
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel copyin(own)
    own += omp_get_thread_num();
#pragma omp parallel
    {
        int chosen = 0;
#pragma omp single copyprivate(chosen)
        chosen = 7;
        omp_set_nest_lock(&lock);
        sum += own * (1 + omp_get_thread_num()), agreed += chosen * omp_test_nest_lock(&lock);
        omp_unset_nest_lock(&lock), omp_unset_nest_lock(&lock);
    }
    omp_destroy_nest_lock(&lock);
    for (int levels = 1; levels <= 2; levels++) {
        omp_set_max_active_levels(levels);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(3) if (levels > 0)
#pragma omp critical(count)
        inner += omp_get_level() + 10 * omp_get_ancestor_thread_num(1) + 100 * omp_get_active_level();
    }
    printf("%d %d %d\n", sum, agreed, inner);
}

static void tasks() {
    long result = 0, chain = 1, squares[100], wave[9][9] = {};
    int last = 0;
#pragma omp parallel
    {
#pragma omp master
        {
            result = fibonacci(15);
#pragma omp taskgroup
            for (int i = 0; i < 9; i++) {
#pragma omp task depend(inout : chain)
                chain = 2 * chain + i % 2;
            }
#pragma omp taskloop grainsize(7) lastprivate(last)
            for (int i = 0; i < 100; i++) squares[i] = last = i * i;
        }
#pragma omp for ordered(2) schedule(static, 1)
        for (int j = 1; j < 9; j++)
            for (int i = 1; i < 9; i++) {
#pragma omp ordered depend(sink : j - 1, i) depend(sink : j, i - 1)
                wave[j][i] = 1 + wave[j - 1][i] + wave[j][i - 1];
#pragma omp ordered depend(source)
            }
    }
    printf("%ld %ld %ld %d %ld\n", result, chain, std::accumulate(squares, squares + 100, 0l), last, wave[8][8]);
}

static void offloading() {
    std::vector<double> grid(3000, 1);
    for (int step = 0; step < 4; step++) {
#pragma omp parallel
        {
            int thread = omp_get_thread_num();
            double *row = &grid[1000 * ((thread + step) % 3)];
            row[5] += 1;
#pragma acc parallel loop copy(row[0:1000]) async(thread)
            for (int i = 0; i < 1000; i++) row[i] += thread * step;
#pragma acc wait(thread)
        }
    }
    printf("%g %g\n", grid[5], std::accumulate(grid.begin(), grid.end(), 0.0));
}

int main() { sharing(), threads(), tasks(), offloading(); }
