// What a file from another compiler shares with accrun's.
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

struct Settings { std::string name; std::vector<int> steps; std::map<int, double> rates; };

struct Shape {
    virtual ~Shape() = default;
    virtual long visit(std::vector<int> &cells) const = 0;
};

extern thread_local int depth;
inline int instances;

// Both compilers make a copy of this, and the linker keeps one.
template <class T> __attribute__((noinline)) long total(const std::vector<T> &cells) {
    long sum = 0;
    for (T cell : cells) sum += cell;
    return sum;
}

const Settings *settings();
Shape *make_shape();
void refuse(const std::string &why);
long catching(void (*work)(std::vector<int> &), std::vector<int> &cells);
