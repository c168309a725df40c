// A stream reads a number as far as it goes.
// test: devices host
#include <cstdio>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>

struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
};

template <class T> void show(const char *text, std::locale locale = {}) {
    std::istringstream in(text);
    in.imbue(locale);
    T value = 7;
    in >> value;
    std::printf("%-10s %g%s%s", text, double(value), in.fail() ? " failed" : "", in.eof() ? " end" : "");
    if (in) std::printf(" [%s]", std::string(std::istreambuf_iterator<char>(in), {}).c_str());
    std::printf("\n");
}

int main() {
    for (const char *text : {"0.1", " -2.5e3 x", "1e-310", "1.5fm", "2pc", "3cm", "10x20", "4nm", "5in", "+.5E+1,", "1-2", "1.2.3", "1.0D+03", "1e999", "-1e999", "abc", "-", ""})
        show<double>(text);
    show<float>("1e-40f"), show<float>("1e39"), show<long double>("2.5A");
    show<double>("1,5 m", std::locale(std::locale(), new Commas));
}
