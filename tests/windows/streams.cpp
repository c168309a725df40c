// What tests/windows/run compares between Linux and Windows: libc++, exceptions, and a region on a vector.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

int main() {
    auto start = std::chrono::steady_clock::now();
    long n;
    std::string word;
    std::cin >> n >> word;
    std::vector<double> squares(n);
    double *data = squares.data(), sum = 0;
#pragma acc parallel loop reduction(+:sum) copyout(data[0:n])
    for (long i = 0; i < n; i++) sum += data[i] = i * i;

    std::ofstream("numbers.txt") << sum / 8 << ' ' << (n << 40) << '\n';
    std::ifstream("numbers.txt") >> sum >> n;
    std::remove("numbers.txt");
    static std::map<std::string, double> named{{word, sum}, {std::to_string(n), std::stod("0.125")}};
    std::ostringstream text;
    for (const auto &[name, value] : named) text << std::setw(16) << name << std::fixed << std::setprecision(2) << ' ' << value;
    try {
        sum = squares.at(n);
    } catch (const std::out_of_range &) {
        text << " caught";
    }
    std::cout << text.str() << ' ' << (std::chrono::steady_clock::now() >= start) << std::endl;
    return 3;
}
