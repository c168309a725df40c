// An object holds a reference to a local flag. The region reads the flag by name and sets it through the reference.
// The host must see it set.
#include <cstdio>

struct Watcher {
    bool &found;
    void look(int value) const {
        if (value == 77) found = true;
    }
};

int main() {
    static int values[100];
    for (int i = 0; i < 100; i++) values[i] = i;
    bool found = false;
    Watcher watcher{found};
#pragma acc parallel loop copyin(values)
    for (int i = 0; i < 100; i++)
        if (!found) watcher.look(values[i]);
    std::printf("%d\n", found);
}
