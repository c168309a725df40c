// Stencils that test for the edges of their grid. A thread takes several neighbouring iterations of them in step.
#include <stddef.h>
#include <stdio.h>
enum { H = 70, W = 203 };
static int in[H * W], out[H * W];

static void show(const char *name) {
    unsigned digest = 0;
    for (int i = 0; i < H * W; i++) digest = 31 * digest + out[i], out[i] = 0;
    printf("%s %u\n", name, digest);
}

static void clamped(int h, int w) {
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            int sum = 0;
            for (int v = -2; v <= 1; v++)
                for (int u = -1; u <= 3; u++) {
                    int row = y + v < 0 ? 0 : y + v >= h ? h - 1 : y + v, column = x + u;
                    if (column < 0) column = 0;
                    if (column > w - 1) column = w - 1;
                    sum += (v + 3 * u) * in[row * w + column];
                }
            out[y * w + x] = sum;
        }
    show("clamped");
}

static void branches(int h, int w) {
    int corners = 0;
#pragma acc parallel loop collapse(2) reduction(+ : corners)
    for (int y = 1; y < h; y++)
        for (int x = 2; x < w; x++) {
            int at = y * w + x;
            if (y == 1 && x == 2) corners += 1;
            else if (y == h - 1 && w - 1 == x) corners += 10;
            else if (y == 4 || x == w - 6) out[at] = -in[at];
            else if (x == w / 2 || 3 > x) out[at] = 7;
            else if (x != w - 1 && h - y > 1) out[at] = in[at + 1] + in[at + w];
            else out[at] = in[at - 1] - in[at - w];
        }
    out[0] = corners;
    show("branches");
}

static void periodic(int h, int w) {
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            out[y * w + x] = in[y * w + (x + 1) % w] + 2 * in[y * w + (x + w - 2) % w] + 3 * in[(y + h - 1) % h * w + x];
    show("periodic");
}

static void without_sign(size_t n) {
#pragma acc parallel loop
    for (size_t i = 0; i < n; i++) out[i] = (i > 0 ? in[i - 1] : 5) + (i - 3 < n ? in[i - 3] : 9) + (i + 2 < n ? in[i + 2] : 11);
    show("unsigned");
}

int main(void) {
    for (int i = 0; i < H * W; i++) in[i] = i * 7919 % 1009;
    for (int k = 0; k < 3; k++) {
        int h = k == 2 ? 5 : H - k, w = k == 2 ? 7 : W - 11 * k;
        clamped(h, w), branches(h, w), periodic(h, w), without_sign(h * w);
    }
}
