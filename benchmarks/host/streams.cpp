// Writes numbers through a file stream, and reads them back.
#include <cstdio>
#include <fstream>
#include <string>
#include <unistd.h>
#include "rounds.h"

static double work() {
    std::string name = "/tmp/accrun-streams-" + std::to_string(getpid());
    std::ofstream out(name);
    for (int i = 0; i < 30000; i++) out << i << ' ' << i * 0.37 << '\n';
    out.close();
    std::ifstream in(name);
    double sum = 0, value;
    for (int index; in >> index >> value;) sum += index + value;
    std::remove(name.c_str());
    return sum;
}

int main(int argc, char **argv) { return rounds(work, argv); }
