// Containers, strings, streams and threads cannot tell that data stays on the device.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

enum { N = 1 << 14 };

template <class T> static void advance(T *a) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(a[0:N])
        for (int i = 0; i < N; i++) a[i] = '1' + (a[i] * 2 + i) % 7;
    }
}

template <class Container> static void show(const char *name, Container &c, long seen) {
    advance(c.data());
    std::cout << name << ' ' << seen << ' ' << std::accumulate(c.begin(), c.end(), 0L) << '\n';
    advance(c.data());
}

struct Window : std::streambuf {
    Window(char *start, char *end) { setg(start, start, end), setp(start, end); }
};

int main() {
    std::vector<int> v(N);
    advance(v.data());
    std::vector<int> w = v;
    show("copy", w, 0);
    v.swap(w), v.resize(3 * N), v.resize(N);
    show("resize", v, v == w);
    std::sort(v.begin(), v.end());
    show("sort", v, v[N / 2]);
    std::istringstream("60") >> v[9];
    show("extract", v, 0);
    long seen = 0;
    std::thread([&] { seen = v[9]++, advance(w.data()); }).join();
    show("thread", v, seen + w[9]);

    std::string s(N, '1');
    advance(s.data());
    show("string", s, std::stol(std::string(s, 0, 9)));
    s.replace(2, 2, "ab");
    show("replace", s, 0);

    Window window(s.data(), s.data() + N);
    std::iostream stream(&window);
    char word[8] = {};
    advance(s.data());
    stream.read(word, 7), stream.write("written", 7);
    show(word, s, 0);
}
