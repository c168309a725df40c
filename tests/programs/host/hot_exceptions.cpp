// Exceptions, virtual calls and containers in code that becomes JVM bytecode midway.
// test: devices host
// test: status 134
// test: error 32: nothing catches
#include <cstdio>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

static long destroyed;

struct Shape {
    virtual ~Shape() { destroyed++; }
    virtual long area(int i) const = 0;
};

struct Square : Shape {
    long area(int i) const override { return i * i; }
};

struct Broken : Shape {
    long area(int i) const override {
        if (i % 200 == 1) throw i;
        return std::vector<int>(3, 2).at(i % 200 == 3 ? 7 : 1);
    }
};

__attribute__((noinline)) static long measure(int i, int last) {
    std::unique_ptr<Shape> shape(i % 2 ? (Shape *)new Broken : new Square);
    if (i == last) throw std::runtime_error("the last");
    return shape->area(i);
}

int main(int argc, char **) {
    long sum = 0, numbers = 0, ranges = 0;
    std::map<std::string, int> counts;
    for (int i = 0; i < 4000; i++) {
        try {
            sum += measure(i, -argc);
        } catch (int number) {
            numbers += number;
        } catch (const std::out_of_range &) {
            ranges++;
        }
        counts[std::to_string(i % 37)]++;
    }
    int reached = 0;
    try {
        for (;; reached += 2) sum += measure(reached, 6000);
    } catch (const std::exception &e) {
        std::printf("%s at %d\n", e.what(), reached);
    }
    std::printf("%ld %ld %ld %ld %zu %d\n", sum, numbers, ranges, destroyed, counts.size(), counts["5"]);
    std::fflush(stdout);
    for (int i = 0;; i += 2) measure(i, 6000 * argc);
}
// test(native): skip
