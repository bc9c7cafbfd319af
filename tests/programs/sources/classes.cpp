// Virtual bases, thunks, templates, guarded statics and exceptions. It needs no header, so any
// target takes it.
extern "C" int printf(const char *format, ...);

struct Base {
    virtual ~Base() { printf("base gone\n"); }
    virtual int checked(int) const { return 1; }
    int field = 3;
};
struct Left : virtual Base {
    int checked(int number) const override { return number > 1 ? throw number : field; }
};
struct Right : virtual Base {
    virtual void note(const char *text, ...) { printf("right %s\n", text); }
};
struct Both : Left, Right {
    static inline int announced = printf("initialised\n");
    static const int limit = 4;
    ~Both() override { printf("both gone\n"); }
    void note(const char *text, ...) override { printf("both %s\n", text); }
};

struct Counted {
    int copies;
    Counted(int start) : copies(start) {}
    Counted(const Counted &other) : copies(other.copies + 1) {}
    ~Counted() { printf("%d copies\n", copies); }
};

template <class Item, int length = 2, template <class> class... Unused> struct Row {
    Item items[length];
    auto first() const { return items[0]; }
};
template <class Item> using Pair = Row<Item>;
enum class Mask : unsigned long long { all = ~0ull, one = 1 };

namespace outer {
inline namespace inner {
int shared = 5;
}
}

__attribute__((noinline)) Counted summed(Counted a, Counted b) {
    using outer::shared;
    static struct Local { int value; } local{shared};
    static Counted first(a);
    thread_local Counted mine(b);
    return local.value + first.copies + mine.copies;
}

int main(int argc, char **) {
    Both both;
    int (Base::*method)(int) const = &Base::checked;
    Pair<Mask> masks{Mask::all, Mask::one};
    auto [all, one] = masks.items;
    static_cast<Right &>(both).note("noted", nullptr);
    try {
        Counted sum = summed(argc, Both::limit);
        [&](auto &&more) { return (both.*method)(more + sum.copies); }(argc);
    } catch (int thrown) {
        printf("caught %d\n", thrown);
    } catch (...) {
        throw;
    }
    delete[] new Counted[2]{1, 2};
    return masks.first() != all || one != Mask::one;
}
