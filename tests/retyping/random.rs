//! Seeded programs that reach into random structs by random routes, with conflicting evidence.
//! Each prints where its pointers ended up and what its memory holds, which must not change.

use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;

use crate::readers::{Subject, assemble, check_all, full_run};
use crate::{converted, dialect};

const STRUCTS: usize = 6;
const STEPS: usize = 150;
/// Every pointer stays this far inside the object that it was derived from.
const ROOM: usize = 1 << 16;
const NUMBERS: [&str; 7] = ["i8", "i16", "i32", "i64", "i128", "<3 x i16>", "<4 x i32>"];

struct Generator {
    random: Rng,
    text: String,
    /// How many values named `%pN` there are.
    pointers: usize,
}

impl Generator {
    fn number(&mut self) -> &'static str {
        self.random.choice(NUMBERS).unwrap()
    }

    /// A small type that may hold the first `structs` structs.
    fn ty(&mut self, structs: usize) -> String {
        match self.random.u8(..8) {
            0 | 1 => "ptr".to_owned(),
            2 if structs > 0 => format!("%s{}", self.random.usize(..structs)),
            3 => format!("[{} x {}]", self.random.u8(..4), self.ty(0)),
            4 => format!("{{ {}, ptr }}", self.number()),
            _ => self.number().to_owned(),
        }
    }

    fn pointer(&mut self) -> String {
        match self.random.u8(..8) {
            0 => format!("getelementptr (i8, ptr @memory, i64 {})", 2 * self.random.u8(..40)),
            _ => format!("%p{}", self.random.usize(self.pointers.saturating_sub(6)..self.pointers)),
        }
    }

    fn step(&mut self) {
        let (n, from, other) = (self.pointers, self.pointer(), self.pointer());
        let (ty, record) = (self.ty(STRUCTS), self.random.usize(..STRUCTS));
        let (offset, field) = (self.random.i32(-4..24) << self.random.u8(..3), self.random.u8(..3));
        let stride = 1 << self.random.u8(..5);
        let line = match self.random.u8(..12) {
            0 => format!("%p{n} = getelementptr %s{record}, ptr {from}, i32 0, i32 {field}"),
            1 => format!("%p{n} = getelementptr {ty}, ptr {from}, i64 %one"),
            2 => format!("%p{n} = getelementptr [{stride} x i8], ptr {from}, i64 %one"),
            3 => format!("%p{n} = select i1 %yes, ptr {from}, ptr {other}"),
            4 => format!("%p{n} = call ptr @pass{}(ptr {from})", field % 2),
            5 => format!(
                "store ptr {from}, ptr {other}, align 1\n%p{n} = load ptr, ptr {other}, align 1\n\
                 store i64 {n}, ptr {other}, align 1"
            ),
            6 | 7 => {
                format!("store ptr {from}, ptr %slot{field}\n%p{n} = load ptr, ptr %slot{field}")
            }
            _ => format!("%p{n} = getelementptr i8, ptr {from}, i64 {offset}"),
        };
        writeln!(self.text, "{line}\n%a{n} = ptrtoint ptr %p{n} to i64").unwrap();
        writeln!(self.text, "%d{n} = sub i64 %a{n}, ptrtoint (ptr @memory to i64)").unwrap();
        writeln!(self.text, "call i32 (ptr, ...) @printf(ptr @format, i64 %d{n})").unwrap();
        if self.random.bool() {
            let bits = 8 << self.random.u8(..4);
            writeln!(self.text, "%v{n} = load i{bits}, ptr %p{n}, align 1").unwrap();
            writeln!(self.text, "%w{n} = add i{bits} %v{n}, 77").unwrap();
            writeln!(self.text, "store i{bits} %w{n}, ptr %p{n}, align 1").unwrap();
            writeln!(
                self.text,
                "%x{n} = zext i{bits} %w{n} to i72\n%y{n} = trunc i72 %x{n} to i64"
            )
            .unwrap();
            writeln!(self.text, "call i32 (ptr, ...) @printf(ptr @format, i64 %y{n})").unwrap();
        }
        self.pointers += 1;
    }
}

fn program(seed: u64) -> String {
    let mut generator =
        Generator { random: Rng::with_seed(seed), text: String::new(), pointers: 1 };
    let mut text = "target datalayout = \"e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128\"
        target triple = \"x86_64-unknown-linux-gnu\"\n"
        .to_owned();
    for index in 0..STRUCTS {
        let fields = [(); 3].map(|()| generator.ty(index)).join(", ");
        let (open, close) = if generator.random.u8(..4) == 0 { ("<{", "}>") } else { ("{", "}") };
        writeln!(text, "%s{index} = type {open} {fields} {close}").unwrap();
    }
    (0..STEPS).for_each(|_| generator.step());
    let (last, steps, half) = (STRUCTS - 1, generator.text, ROOM / 2);
    // Unoptimised code has its own rules of evidence.
    let attributes = if generator.random.bool() { "noinline optnone" } else { "" };
    text + &format!(
        r#"@all = global [{ROOM} x i8] zeroinitializer, align 16
        @memory = alias %s{last}, getelementptr (i8, ptr @all, i64 {half})
        @format = constant [5 x i8] c"%ld\0A\00"
        declare i32 @printf(ptr, ...)
        define ptr @pass0(ptr %p) {{ ret ptr %p }}
        define ptr @pass1(ptr %p) {{
          %slot = alloca ptr
          store ptr %p, ptr %slot
          %same = load ptr, ptr %slot
          ret ptr %same
        }}
        define i32 @main(i32 %argc) {attributes} {{
        %slot0 = alloca ptr
        %slot1 = alloca ptr
        %slot2 = alloca ptr
        %one = zext i32 %argc to i64
        %yes = icmp eq i32 %argc, 1
        %p0 = getelementptr %s{last}, ptr @memory, i64 %one
        {steps}
        ret i32 0
        }}"#
    )
}

#[test]
fn every_route_reaches_the_same_byte() {
    let seeds = 0..if full_run() { 300 } else { 25 };
    check_all(seeds.map(|seed| (format!("seed {seed}"), seed)), |seed| {
        let bitcode = assemble(22, &program(seed));
        let expected = Subject::new(22, &bitcode).run("-O0", Command::new("cc"))?.printed;
        let release = [7, 14][seed as usize % 2];
        converted(&bitcode, release, dialect(release))?.prints("-O0", Command::new("cc"), &expected)
    });
}
