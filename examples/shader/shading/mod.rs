//! Read `reference` first: `batched` generates the same shader for many points at once.

pub mod batched;
pub mod fenced;
pub mod handles;
pub mod reference;
pub mod scene;
