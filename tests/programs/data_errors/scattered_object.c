// test: devices opencl cuda tornado
// test: warning 0: kept holds a pointer that leads to g.a alone
// test: error 15: some members of g are present and others are not
struct Grid { double a[100], b[100]; } g;

struct Grid *kept[100] = {&g};
double out[100];

int main(void) {
#pragma acc data copyin(g.a) copyout(g.b)
    {
        // The first finds the struct through data, and the second puts it there.
#pragma acc parallel loop
        for (int i = 0; i < 100; i++) out[i] = kept[i / 100]->a[i];
#pragma acc serial
        for (int i = 0; i < 100; i++) kept[i] = &g, kept[i / 2]->b[i] = 1;
    }
}
