// Names outside ASCII, of globals, functions and the variables in clauses.
// test(separate): warning 17: ψ has no data clause
#include <cstdio>

double ω = 3;
#pragma acc declare copyin(ω)

#pragma acc routine seq
__attribute__((noinline)) inline double größe(double ξ) { return ω * ξ; }

int main() {
    double φ[4] = {1, 2, 3, 4}, Δt = 2, Σ = 0, *ψ = new double[4]();
#pragma acc parallel loop copy(φ[0:4]) firstprivate(Δt) reduction(+ : Σ)
    for (int ι = 0; ι < 4; ι++) Σ += φ[ι] = größe(φ[ι]) * Δt;
    std::printf("%g %g %g π@", φ[3], Σ, größe(1));

#pragma acc parallel loop
    for (int ι = 0; ι < 4; ι++) ψ[ι] = ι;
    std::printf(" %g\n", ψ[3]);
}
