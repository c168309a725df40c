// Reads a real number from a stream as strtod does. libc++ takes in every letter that a number can have, and so fails on
// "1.5fm". It also fails on a number that is too small to be normal.
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <istream>
#include <limits>
#include <locale.h>
#include <string>

namespace {

using Traits = std::istream::traits_type;

class Spelling {
  public:
    std::string text;

    // Whether some number begins with the text and then this character.
    bool takes(int next) {
        int letter = next | 32;
        if (rest) return *rest && letter == *rest++;
        if (next == '+' || next == '-') return text.empty() || (exponent && (text.back() | 32) == (hex ? 'p' : 'e'));
        if (next >= '0' && next <= '9') return digits = true;
        if (exponent) return false;
        if (next == '.') return !point && (point = true);
        if (letter == (hex ? 'p' : 'e')) return exponent = digits;
        if (hex) return letter >= 'a' && letter <= 'f' && (digits = true);
        if (letter == 'x') return hex = text == "0" || text == "+0" || text == "-0";
        if (!digits && !point) rest = letter == 'i' ? "nfinity" : letter == 'n' ? "an" : nullptr;
        return rest;
    }

  private:
    const char *rest = nullptr; // of a word
    bool digits = false, point = false, exponent = false, hex = false;
};

template <class T> std::istream &read(std::istream &in, T &value, T convert(const char *, char **, locale_t)) {
    if (in.getloc() != std::locale::classic()) return in >> value;
    if (!std::istream::sentry(in)) return in;
    static locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    std::ios::iostate state = std::ios::goodbit;
    try {
        Spelling number;
        std::streambuf *source = in.rdbuf();
        int next = source->sgetc();
        for (; next != Traits::eof() && number.takes(next); next = source->snextc()) number.text += char(next);
        char *end;
        int before = errno;
        errno = 0;
        value = convert(number.text.c_str(), &end, plain);
        if (errno == ERANGE && std::isinf(value)) value = std::copysign(std::numeric_limits<T>::max(), value), state |= std::ios::failbit;
        errno = before;
        size_t used = end - number.text.c_str();
        if (!used) state |= std::ios::failbit;
        if (next == Traits::eof() && (!used || used == number.text.size())) state |= std::ios::eofbit;
        for (size_t left = number.text.size(); used && left > used; left--)
            if (source->sputbackc(number.text[left - 1]) == Traits::eof()) state |= std::ios::failbit;
    } catch (...) {
        in.__set_badbit_and_consider_rethrow();
    }
    in.setstate(state);
    return in;
}

} // namespace

// Each is named for the last letter of the operator's symbol.
extern "C" std::istream &__accrun_read_f(std::istream &in, float &value) { return read(in, value, strtof_l); }
extern "C" std::istream &__accrun_read_d(std::istream &in, double &value) { return read(in, value, strtod_l); }
extern "C" std::istream &__accrun_read_e(std::istream &in, long double &value) { return read(in, value, strtold_l); }
