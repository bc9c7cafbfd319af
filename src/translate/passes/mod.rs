//! The passes that serve every dialect. The pipeline names and orders them.

pub(crate) mod back_ends;
pub(crate) mod layout;
pub(crate) mod legacy;
pub(crate) mod lower;
pub(crate) mod narrow_floats;
pub(crate) mod output;
pub(crate) mod retype;
