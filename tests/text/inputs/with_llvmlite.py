"""Prints a module that llvmlite builds. Its program prints "285 2.5"."""

from llvmlite import ir

INT = ir.IntType(32)
DOUBLE = ir.DoubleType()
BYTE = ir.IntType(8)


def describe(module: ir.Module, function: ir.Function) -> ir.DIValue:
    file = module.add_debug_info("DIFile", {"filename": "sum.py", "directory": "/"})
    unit = module.add_debug_info(
        "DICompileUnit",
        {"language": ir.DIToken("DW_LANG_Python"), "file": file, "emissionKind": 1},
        is_distinct=True,
    )
    signature = module.add_debug_info("DISubroutineType", {"types": []})
    scope = module.add_debug_info(
        "DISubprogram",
        {
            "name": "main",
            "file": file,
            "type": signature,
            "isLocal": False,
            "unit": unit,
        },
        is_distinct=True,
    )
    module.add_named_metadata("llvm.dbg.cu", unit)
    module.add_named_metadata(
        "llvm.module.flags", [INT(2), "Debug Info Version", INT(3)]
    )
    function.set_metadata("dbg", scope)
    return module.add_debug_info("DILocation", {"line": 1, "column": 1, "scope": scope})


def build() -> ir.Module:
    module = ir.Module("sum")
    module.triple = "x86_64-unknown-linux-gnu"
    printf = ir.Function(
        module, ir.FunctionType(INT, [BYTE.as_pointer()], True), "printf"
    )
    text = bytearray(b"%d %g\n\0")
    format_ = ir.GlobalVariable(module, ir.ArrayType(BYTE, len(text)), "the format")
    format_.initializer = format_.value_type(text)
    main = ir.Function(module, ir.FunctionType(INT, []), "main")
    entry, loop, end = (
        main.append_basic_block(name) for name in ("entry", "loop", "end")
    )
    b = ir.IRBuilder(entry)
    b.debug_metadata = describe(module, main)
    total = b.alloca(INT)
    b.store(INT(0), total)
    b.branch(loop)
    b.position_at_end(loop)
    index = b.phi(INT)
    square = b.extract_value(b.smul_with_overflow(index, index), 0)
    b.atomic_rmw("add", total, square, "monotonic")
    following = b.add(index, INT(1), flags=["nsw"])
    index.add_incoming(INT(0), entry)
    index.add_incoming(following, loop)
    b.cbranch(b.icmp_signed("<", following, INT(10)), loop, end)
    b.position_at_end(end)
    root = b.call(
        module.declare_intrinsic("llvm.sqrt", [DOUBLE]),
        [DOUBLE(6.25)],
        fastmath=["fast"],
    )
    b.call(printf, [format_.gep([INT(0), INT(0)]), b.load(total), root])
    b.ret(INT(0))
    return module


print(build())
