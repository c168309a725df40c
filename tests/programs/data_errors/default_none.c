// test: error 6: scale has no data clause, which default(none) requires
int main(int argc, char **argv) {
    int v[10], scale = argc;
    int i;

#pragma acc parallel loop default(none) copyout(v)
    for (i = 0; i < 10; i++) v[i] = scale * i;
}
