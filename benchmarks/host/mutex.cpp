// Takes a mutex for each update, as code that is safe for threads does on one.
#include <mutex>
#include <thread>
#include "rounds.h"

static std::mutex guard;
static long counts[64];

static double work() {
    std::thread([] {
        for (int i = 0; i < 2000000; i++) {
            std::lock_guard<std::mutex> lock(guard);
            counts[i % 64] = i;
        }
    }).join();
    return counts[7];
}

int main(int argc, char **argv) { return rounds(work, argv); }
