//! Debug info. The writers leave out the fields that a release lacks; here nodes, expressions and
//! records that its verifier would reject are rewritten or dropped, and all of it is counted.

mod expressions;
mod nodes;
mod records;
mod strip;

pub(super) use self::records::DebugRecords;
use super::losses::Losses;
use super::module_flags;
use super::target::Target;
use crate::translate::dialect::{Capability, Reader};
use crate::translate::model::Module;

const ASSIGNMENT_TRACKING_FLAG: &[u8] = b"debug-info-assignment-tracking";

pub(super) fn lower(
    module: &mut Module,
    target: &Target,
    strip: bool,
    losses: &mut Losses,
) -> DebugRecords {
    // The SPIR-V translator makes invalid modules of debug info, even of clang 14's own.
    if strip || !target.has(Capability::DebugInfo) || target.dialect.reader() == Reader::Spir {
        if strip::strip(module) && !strip {
            losses.note("debug info", "");
        }
        return DebugRecords::default();
    }
    if !target.has(Capability::AssignmentTracking) {
        module_flags::remove(module, &[ASSIGNMENT_TRACKING_FLAG]);
    }
    let lost_expressions = expressions::lower(&mut module.metadata, target);
    nodes::lower(module, target, &lost_expressions, losses);
    DebugRecords::new(lost_expressions, target)
}
