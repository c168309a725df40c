// Builds and walks a tree of shared pointers, with virtual calls.
#include <memory>
#include "rounds.h"

struct Node {
    virtual ~Node() = default;
    virtual long value() const { return 1; }
};

struct Pair : Node {
    std::shared_ptr<Node> left, right;
    Pair(std::shared_ptr<Node> left, std::shared_ptr<Node> right) : left(left), right(right) {}
    long value() const override { return left->value() + 2 * right->value(); }
};

static std::shared_ptr<Node> grow(int depth) {
    return depth ? std::make_shared<Pair>(grow(depth - 1), grow(depth - 1)) : std::make_shared<Node>();
}

static double work() { return grow(17)->value(); }

int main(int argc, char **argv) { return rounds(work, argv); }
