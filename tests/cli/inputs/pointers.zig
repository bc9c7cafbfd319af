fn rank(address: usize) u8 {
    const pointer: *u8 = @ptrFromInt(address);
    return switch (pointer) {
        @as(*u8, @ptrFromInt(64)) => 1,
        @as(*u8, @ptrFromInt(4096)) => 2,
        else => 3,
    };
}

export fn main() c_int {
    return rank(4096) * 10 + rank(8);
}

pub const panic = @import("std").debug.no_panic;
