//! What a guest notices on a host, where no single function is to blame.

use std::ops::RangeInclusive;

use super::guest::Pair;
use super::limits::{applies, before, from};

pub struct Difference {
    guests: RangeInclusive<u32>,
    hosts: RangeInclusive<u32>,
    pub topic: &'static str,
    pub text: &'static str,
}

const fn always(topic: &'static str, text: &'static str) -> Difference {
    Difference { guests: from(0), hosts: from(0), topic, text }
}

const fn older_guest(release: u32, topic: &'static str, text: &'static str) -> Difference {
    Difference { guests: before(release), hosts: from(release), topic, text }
}

const fn newer_guest(release: u32, topic: &'static str, text: &'static str) -> Difference {
    Difference { guests: from(release), hosts: before(release), topic, text }
}

const DIFFERENCES: &[Difference] = &[
    always(
        "written IR",
        "Text, bitcode, objects and messages are the host's, and so are the optimiser's choices. \
         Text of a later release loses the hints that the host lacks; other new syntax is an error.",
    ),
    always("own C++", "A crate's own C++ sees the host's headers. It is not adapted."),
    always(
        "intrinsics",
        "A call of an intrinsic that changed reads back in the host's form, and the guest's form \
         stays as an unused declaration. One that the host has no counterpart for is not found by \
         name.",
    ),
    always(
        "folding",
        "For some operations on an address, the builder gives a constant on one release and an \
         instruction on another.",
    ),
    always(
        "targets",
        "Processors, features, `-mllvm` options and the operations that a back end can \
         compile are the host's.",
    ),
    older_guest(
        16,
        "typed input",
        "IR with typed pointers is upgraded as it is read, unless the context has typed pointers.",
    ),
    newer_guest(
        16,
        "memory effects",
        "`memory(...)` becomes the nearest of the older attributes, and reads back as that.",
    ),
    older_guest(
        17,
        "legacy passes",
        "The legacy pass manager runs the new one's passes and pipelines.",
    ),
    older_guest(
        18,
        "i128",
        "On x86 the host aligns `i128` to 16 bytes, not 8, which moves the fields of structs unless \
         the module states the guest's data layout. A call may pass it otherwise too.",
    ),
    newer_guest(
        18,
        "i128",
        "On x86 the host aligns `i128` to 8 bytes, not 16, which moves the fields of structs unless \
         the module states the guest's data layout. A call may pass it otherwise too.",
    ),
    newer_guest(
        18,
        "hints",
        "Flags and attributes that the host lacks read back, but do not reach the optimiser; such \
         an attribute is written as a string that starts with `llvm-compat.`. Passes and parameters that only optimise are skipped if the host lacks them.",
    ),
    older_guest(
        19,
        "debug intrinsics",
        "Variables are described by debug records. The instruction that stands for a new one is \
         `llvm.assume(true)`; erasing or moving it leaves the record. IR that is read has no \
         `llvm.dbg.*` calls.",
    ),
    newer_guest(19, "getelementptr flags", "`nusw` without `inbounds`, and `nuw`, are dropped."),
    older_guest(20, "x86_mmx", "The type is `<1 x i64>`."),
    older_guest(21, "uses of constants", "Numbers, null and undef have no list of uses."),
    newer_guest(
        21,
        "debug types",
        "A subrange type becomes a typedef of its base type, and a dynamic array has no name or \
         stride.",
    ),
    newer_guest(
        22,
        "JIT memory",
        "A section memory manager does not reserve an object's memory in one piece.",
    ),
];

pub fn of(pair: Pair) -> impl Iterator<Item = &'static Difference> {
    DIFFERENCES.iter().filter(move |row| applies(pair, &row.guests, &row.hosts))
}
