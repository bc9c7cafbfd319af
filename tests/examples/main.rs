//! The examples, on the host that the build found. Their modules are compiled into this program.

#![cfg(feature = "llvm")]

#[path = "../../examples/pebble/compiler/mod.rs"]
mod compiler;
#[path = "../backend/machine.rs"]
mod machine;
#[path = "../../examples/shader/shading/mod.rs"]
mod shading;
#[path = "../support/mod.rs"]
mod support;

mod debugging;
mod mistakes;
mod programs;
mod shader;
