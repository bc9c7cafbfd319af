// Classes, their tables and their lifetimes, and exceptions where the target has them.
#include "common.h"

struct Counted {
  int *count, value;
  Counted(int *count, int value);
  Counted(const Counted &other) : count(other.count), value(other.value + 1) { ++*count; }
  ~Counted() { *count += 100; }
};
struct Empty {};
struct __attribute__((visibility("default"))) Shape {
  int scale = 2;
  virtual int area() const = 0;
  virtual Shape *self() { return this; }
};
struct __attribute__((visibility("default"))) Named {
  virtual char letter() const { return 'n'; }
};
struct __attribute__((visibility("default"))) Square : Named, virtual Shape {
  int side;
  explicit Square(int side);
  int area() const override;
  Square *self() override { return this; }
  char letter() const override { return 's'; }
};

inline int next_number() {
  static int number = hidden(7);
  return number++;
}
inline int initialised = hidden(30);
template <class T> NOINLINE T larger(T a, T b) { return a < b ? b : a; }

OTHER(Counted by_value(Empty, Counted c, int more), c.value += more; return c;)
OTHER(int call_member(const Square &s, int (Square::*member)() const, int Square::*field),
      return (s.*member)() + s.*field + next_number() + larger(initialised, 3);)
OTHER(Shape *as_shape(Square *s), return s;)
#ifdef __cpp_exceptions
struct Problem { int code; };
struct Worse : Problem { double weight; };
OTHER(void fail(int *count, int how), Counted guard(count, 0);
      if (how == 1) throw how; if (how == 2) throw Worse{{how}, 1.5};)
#endif

#if HALF == 2
Counted::Counted(int *count, int value) : count(count), value(value) { ++*count; }
Square::Square(int side) : side(side) {}
int Square::area() const { return side * side * scale; }
#else
namespace {
struct Base { virtual int get() { return 1; } };
struct Derived : Base { int get() override { return 2; } };
Base base;
Derived derived;
Base *volatile objects[] = {&base, &derived};
} // namespace

void program() {
  int one = hidden(1), count = 0;
  INT(by_value({}, Counted(&count, 5), one).value);
  INT(count);
  Square square(3 * one);
  Shape *shape = as_shape(&square);
  INT(shape->self()->area() + static_cast<Named &>(square).letter());
  INT(call_member(square, &Square::area, &Square::side));
  INT(next_number() + larger(initialised, 4) + larger(1.5, 2.5 * one));
  INT(objects[0]->get() * 10 + objects[1]->get());
  auto add = [&, bias = 5 * one](auto x) { return x + count + bias; };
  INT(add(1) + add(2.5));
#ifdef __cpp_rtti
  INT(dynamic_cast<Square *>(shape)->side + (dynamic_cast<Derived *>(objects[0]) == nullptr));
#endif
#ifdef __cpp_exceptions
  for (int how = 0; how < 3; how++) {
    try {
      Counted outer(&count, 0);
      try {
        fail(&count, how);
      } catch (const Problem &problem) {
        INT(problem.code);
        throw;
      }
    } catch (int number) {
      INT(number);
    } catch (...) {
      INT(-1);
    }
    INT(count);
  }
#endif
}
#endif
