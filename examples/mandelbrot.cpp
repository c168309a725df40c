// Draws the Mandelbrot set, with std::complex and a function call inside the region.
#include <complex>
#include <iostream>
#include <string>
#include <vector>

constexpr int width = 72, height = 23, most_steps = 18;

#pragma acc routine seq
static int steps_to_escape(std::complex<double> c) {
    std::complex<double> z = 0;
    int steps = 0;
    for (; steps < most_steps && std::norm(z) < 4; steps++) z = z * z + c;
    return steps;
}

int main() {
    std::vector<int> picture(width * height);
    int *steps = picture.data();

#pragma acc parallel loop collapse(2) copyout(steps[0:width * height])
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            steps[row * width + column] = steps_to_escape({-2.15 + 0.04 * column, 0.1 * (row - height / 2)});

    const std::string shades = "  .,:;=+*#";
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) std::cout << shades[picture[row * width + column] / 2];
        std::cout << '\n';
    }
}
