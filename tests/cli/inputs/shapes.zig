// Structs, slices, optionals, error unions and a tagged union. It needs only `printf`.

extern "c" fn printf(format: [*:0]const u8, ...) c_int;

const Shape = union(enum) { square: u32, box: struct { width: u32, height: u32 } };

fn area(shape: *const Shape) error{Flat}!u32 {
    return switch (shape.*) {
        .square => |side| side * side,
        .box => |box| if (box.height == 0) error.Flat else box.width * box.height,
    };
}

fn largest(shapes: []const Shape) ?u32 {
    var most: ?u32 = null;
    for (shapes) |*shape| most = @max(most orelse 0, area(shape) catch continue);
    return most;
}

export fn main(argc: c_int) c_int {
    const one: u32 = @intCast(argc);
    const shapes = [_]Shape{
        .{ .square = 5 + one },
        .{ .box = .{ .width = 100, .height = one - 1 } },
        .{ .box = .{ .width = 6, .height = 6 + one } },
    };
    const most = largest(&shapes) orelse 0;
    _ = printf("largest %u\n", most);
    return @intCast(most);
}
