// A coroutine that awaits in each of the three ways, hands over to another, and lets an exception out.
extern "C" int printf(const char *, ...);

namespace std {
template <class Result, class...> struct coroutine_traits {
    using promise_type = typename Result::promise_type;
};
template <class = void> struct coroutine_handle {
    void *frame;
    static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
    void *address() const noexcept { return frame; }
    operator coroutine_handle<>() const noexcept { return {frame}; }
};
} // namespace std
using Handle = std::coroutine_handle<>;

template <class Answer> struct Awaiter {
    Answer answer;
    bool await_ready() noexcept { return false; }
    Answer await_suspend(Handle) noexcept { return answer; }
    void await_resume() noexcept {}
};

struct Pause {
    bool await_ready() noexcept { return false; }
    void await_suspend(Handle) noexcept {}
    void await_resume() noexcept {}
};

struct Task {
    struct promise_type {
        Task get_return_object() { return {__builtin_coro_promise(this, alignof(promise_type), true)}; }
        Pause initial_suspend() { return {}; }
        Pause final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() { throw; }
    };
    void *frame;
};

__attribute__((noinline)) Task other() {
    printf("other ");
    co_return;
}

__attribute__((noinline)) Task count(int limit, Task next) {
    for (int step = 0; step < limit; step++) {
        printf("%d ", step);
        co_await Pause{};
        co_await Awaiter<bool>{step == 1};
    }
    co_await Awaiter<Handle>{{next.frame}};
    throw limit;
}

// A `try` would not see the built-in throw.
__attribute__((noinline)) void resume(Task task) { __builtin_coro_resume(task.frame); }

int main() {
    Task task = count(3, other());
    try {
        for (;;) {
            resume(task);
            printf("| ");
        }
    } catch (int limit) {
        printf("threw %d\n", limit);
    }
}
