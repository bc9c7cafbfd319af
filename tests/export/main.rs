//! Modules that are built through the API reach old readers with their declared pointees.

#![cfg(feature = "llvm")]

#[path = "../support/mod.rs"]
mod support;

mod declared;
mod images;
mod kernel;
mod qir;

use self::support::{opencl, readers};
