#include "shapes.h"

thread_local int depth = 7;

const Settings *settings() { return instances++, new Settings{"a name that is too long to be short", {1, 2, 3}, {{4, 0.5}}}; }

Shape *make_shape() {
    struct Square : Shape {
        long visit(std::vector<int> &cells) const override { return cells[3]++, total(cells); }
    };
    return new Square;
}

void refuse(const std::string &why) { throw std::runtime_error(why); }

long catching(void (*work)(std::vector<int> &), std::vector<int> &cells) {
    try {
        work(cells);
    } catch (const std::exception &) {
        return total(cells);
    }
    return -1;
}
