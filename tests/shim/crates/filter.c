__attribute__((noinline)) long unused(long value) { return value - 1; }

__attribute__((section("socket"))) long filter(long *packet) { return packet[1] * 7 + packet[0]; }
