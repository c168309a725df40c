// Code that could throw still runs on the device. A throw that is reached stops the run and names its line.
// prints: 2046
#include <array>
#include <iostream>

int main() {
    std::array<int, 1024> values{};
#pragma acc parallel loop copy(values)
    for (std::size_t i = 0; i < values.size(); i++) values.at(i) = 2 * i;
    std::cout << values.back() << '\n';
}
// test: parallel 9
