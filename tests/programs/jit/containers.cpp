// C++ with no data clauses: vectors of vectors, virtual calls, a local vector, and algorithms that libc++ keeps in its library.
// test: devices opencl multicore cuda
// test(separate): warning 0: other compilers need
// test: parallel 20
#include <algorithm>
#include <cstdio>
#include <memory>
#include <vector>

struct Rule { virtual int apply(int x) const { return x; } virtual ~Rule() = default; };
struct Scale : Rule { int by = 3; int apply(int x) const override { return x * by; } };

struct Table {
    std::vector<std::vector<int>> rows;
    std::vector<std::unique_ptr<Rule>> rules;
    std::vector<int> results;

    void reduce(int width) {
#pragma acc parallel loop
        for (size_t i = 0; i < rows.size(); i++) {
            std::vector<int> copy(width);
            for (int k = 0; k < width; k++) copy[k] = rules[i % 2]->apply(rows[i][k]);
            std::sort(copy.begin(), copy.end());
            std::sort(rows[i].begin(), rows[i].end(), [](int a, int b) { return a > b; });
            results[i] = copy[width / 2] * 100 + int(std::find(rows[i].begin(), rows[i].end(), 7) - rows[i].begin());
        }
    }
};

int main() {
    Table table{std::vector<std::vector<int>>(12), {}, std::vector<int>(12)};
    table.rules.emplace_back(new Rule);
    table.rules.emplace_back(new Scale);
    for (int i = 0; i < 12; i++)
        for (int k = 0; k < 31; k++) table.rows[i].push_back((i + k * k * 5) % 23);
    table.reduce(31);
    std::printf("%d %d %d\n", table.results[2], table.results[11], table.rows[5][0]);
}
