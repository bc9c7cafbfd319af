// With -DFIRST and -DSECOND, two halves of a program. A linker that misses either class would take
// the other for the only one, and call it directly.
#include <cstdio>

struct Shape {
    virtual int corners() const = 0;
};
Shape *make_square();
int count(const Shape &shape);

#ifdef FIRST
struct Square : Shape {
    int corners() const override { return 4; }
};
Shape *make_square() { return new Square; }
__attribute__((noinline)) int count(const Shape &shape) { return shape.corners(); }
#else
struct Triangle : Shape {
    int corners() const override { return 3; }
};
__attribute__((noinline)) int recount(const Shape &shape) { return shape.corners(); }
int main() { std::printf("%d %d\n", count(*new Triangle), recount(*make_square())); }
#endif
