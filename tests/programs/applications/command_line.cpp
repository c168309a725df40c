// What a benchmark's driver does before any region: it compares its arguments as strings, and starts a task.
// test: devices host
// test: args --size
#include <cstdio>
#include <future>
#include <stdexcept>
#include <string>

int main(int, char **argv) {
    for (std::string option : {"--si", "--size", "--sizes"}) {
        int order = option.compare(argv[1]);
        std::printf("%d ", (order > 0) - (order < 0));
    }
    std::printf("%d\n", std::async(std::launch::async, [] { return 42; }).get());
    try {
        std::async(std::launch::deferred, [] { throw std::runtime_error("late"); }).get();
    } catch (const std::exception &error) {
        std::puts(error.what());
    }
}
