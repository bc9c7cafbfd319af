// Exceptions, RTTI, virtual bases, static initialisers and the standard containers.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <unordered_map>
#include <variant>
#include <vector>

struct Named {
    virtual ~Named() = default;
    virtual std::string name() const { return "named"; }
};
struct Shape : virtual Named {
    virtual double area() const = 0;
};
struct Counted : virtual Named {
    static inline std::atomic<int> alive{0};
    Counted() { ++alive; }
    ~Counted() override { --alive; }
};
struct Circle : Shape, Counted {
    double radius;
    explicit Circle(double r) : radius(r) {
        if (r < 0)
            throw std::domain_error("negative radius " + std::to_string(r));
    }
    double area() const override { return std::acos(-1.0) * radius * radius; }
    std::string name() const override { return "circle"; }
};
struct Square : Shape {
    int side;
    explicit Square(int s) : side(s) {}
    double area() const override { return side * side; }
};

struct Announced {
    const char *text;
    ~Announced() { std::cout << "leaving " << text << '\n'; }
};
static const std::map<std::string, int> numerals{{"one", 1}, {"two", 2}, {"three", 3}};
static Announced last{"the program"};
thread_local std::string scratch = "thread-local";

struct Wide {
    char tag;
    __int128 value;
    short tail;
};

static void shapes() {
    std::vector<std::unique_ptr<Shape>> all;
    for (int size : {2, 3, -1, 4}) {
        try {
            Announced scope{"a scope"};
            all.push_back(std::make_unique<Square>(size));
            all.push_back(std::make_unique<Circle>(size));
        } catch (const std::logic_error &error) {
            std::cout << typeid(error).name() << ": " << error.what() << '\n';
        }
    }
    double (Shape::*measure)() const = &Shape::area;
    for (const auto &shape : all)
        std::cout << shape->name() << ' ' << ((*shape).*measure)() << ' '
                  << (dynamic_cast<Counted *>(shape.get()) != nullptr) << '\n';
    std::cout << Counted::alive << " alive\n";
    try {
        (void)dynamic_cast<Circle &>(*all.front());
    } catch (const std::bad_cast &error) {
        std::cout << error.what() << '\n';
    }
}

static void rethrowing() {
    std::exception_ptr saved;
    try {
        try {
            std::cout << numerals.at("four");
        } catch (...) {
            saved = std::current_exception();
            throw 42;
        }
    } catch (int number) {
        std::cout << "caught " << number << '\n';
    }
    try {
        std::rethrow_exception(saved);
    } catch (const std::out_of_range &) {
        std::cout << "out of range\n";
    }
}

static void containers(int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), -count / 2);
    for (int &n : numbers)
        n = std::abs(n * 7919 % 1009) - 300;
    std::sort(numbers.begin(), numbers.end(), std::greater<>());
    std::set<int> distinct(numbers.begin(), numbers.end());
    std::unordered_map<std::string, std::deque<int>> buckets;
    for (int n : numbers)
        buckets[std::to_string(n % 5)].push_front(std::clamp(n, -100, 500));
    std::ostringstream out;
    out << distinct.size() << ' ' << std::accumulate(numbers.begin(), numbers.end(), 0L) << ' '
        << buckets["3"].size() << ' ' << buckets["-2"].back() << ' ' << scratch;
    std::variant<int, std::string> either = out.str();
    std::function<void()> show = [=] { std::visit([](auto &v) { std::cout << v << '\n'; }, either); };
    std::optional<std::shared_ptr<decltype(show)>> shared = std::make_shared<decltype(show)>(show);
    (**shared)();

    std::vector<Wide> wides;
    for (int n : distinct)
        wides.push_back({'w', static_cast<__int128>(n) * (1L << 62) * 1000, static_cast<short>(n)});
    std::cout << sizeof(Wide) << ' ' << static_cast<long>(wides.back().value / (1L << 60)) << ' '
              << wides[3].tail << '\n';
}

int main(int argc, char **) {
    shapes();
    rethrowing();
    containers(1000 * argc);
}
