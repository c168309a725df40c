#include <cstdio>
#include <list>
#include <memory>
#include <thread>

#include "shapes.h"

static void advance(std::vector<int> &cells) {
    int *data = cells.data(), count = cells.size();
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(data[0:count])
        for (int i = 0; i < count; i++) data[i] = (data[i] * 3 + i) % 1009;
    }
}

// Regions read and write the nodes, whose links libstdc++ changes in between.
static void through_nodes() {
    std::map<int, int> squares;
    std::list<int> chain;
    long sum = 0;
    for (int round = 0; round < 6; round++) {
        for (int k = 0; k < 5; k++) squares[(round * 5 + k) * 7 % 31] = k, chain.push_front(k + round);
        squares.erase(squares.begin()), chain.pop_back();
        for (auto &entry : squares) {
            int *value = &entry.second, *first = &chain.front();
#pragma acc serial copy(value[0:1], first[0:1])
            *value += ++*first;
        }
    }
    for (auto &entry : squares) sum = sum * 3 % 100003 + entry.first + entry.second;
    for (int link : chain) sum = sum * 3 % 100003 + link;
    std::printf("nodes %ld\n", sum);
}

int main() {
    std::unique_ptr<const Settings> given(settings());
    std::printf("%zu %d %g %d %d\n", given->name.size(), given->steps[2], given->rates.at(4), depth++, instances);

    std::vector<int> cells(1 << 15, 1);
    advance(cells);
    std::printf("inline %ld\n", total(cells));
    advance(cells);
    std::thread([&] { cells[5] += depth; }).join();
    advance(cells);
    std::printf("virtual %ld\n", std::unique_ptr<Shape>(make_shape())->visit(cells));
    try {
        advance(cells);
        refuse("no " + given->name);
    } catch (const std::runtime_error &error) {
        advance(cells);
        std::printf("%s %ld\n", error.what(), total(cells));
    }
    std::printf("caught %ld\n", catching([](std::vector<int> &own) { advance(own), refuse(""); }, cells));
    through_nodes();
}
