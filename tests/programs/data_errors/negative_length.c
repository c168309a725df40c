// test: error 4: the section of v has the length -1
int main(int argc, char **argv) {
    int v[10];
#pragma acc enter data create(v[0:argc - 2])
}
