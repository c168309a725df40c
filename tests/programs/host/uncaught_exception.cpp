// test: status 134
// test: error 10: nothing catches the exception
// test: devices host
// test: stderr std::runtime_error: no such file
#include <iostream>
#include <stdexcept>

int main() {
    std::cout << "before\n";
    throw std::runtime_error("no such file");
}
// test(native): skip
