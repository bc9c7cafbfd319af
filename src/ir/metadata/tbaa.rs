//! Type-based alias analysis: telling the optimiser which accesses cannot overlap.

use crate::Module;
use crate::error::{Result, fail};
use crate::ir::{Instruction, Metadata, Opcode, Value};

/// A source-language type for alias analysis. Two accesses may overlap only if the type of one
/// is, or descends from, that of the other.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr(), module.ptr()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let first = f.param(0)?; // ptr
/// let second = f.param(1)?; // ptr
/// let root = module.tbaa_root("my language");
/// let (int, float) = (root.scalar("int"), root.scalar("float"));
/// let pair = module.tbaa_struct("pair", &[(0, int), (4, float)])?;
/// let store = b.store(module.constant(1), first)?.tbaa(int)?;
/// let load = b.load(module.f32(), second)?.tbaa_field(pair, 4, float)?;
/// assert_ne!(store.metadata("tbaa"), load.metadata("tbaa"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TbaaType<'m> {
    node: Metadata<'m>,
    sort: Sort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Sort {
    Root,
    Scalar,
    Struct,
}

/// Type-based alias analysis.
impl Module {
    /// The root of a tree of [`TbaaType`]s. Accesses under different roots may always overlap.
    /// [`TbaaType`] has an example.
    pub fn tbaa_root(&self, name: &str) -> TbaaType<'_> {
        TbaaType { node: self.raw_tuple(vec![self.metadata_string(name).raw()]), sort: Sort::Root }
    }

    /// A struct, with the byte offset and the type of each field in the order of the offsets.
    #[track_caller]
    pub fn tbaa_struct<'m>(
        &'m self,
        name: &str,
        fields: &[(u64, TbaaType<'m>)],
    ) -> Result<TbaaType<'m>> {
        if fields.is_empty() || !fields.is_sorted_by_key(|&(offset, _)| offset) {
            fail!(InvalidArgument, "`{name}` needs fields, in the order of their offsets");
        }
        let mut elements = vec![self.metadata_string(name)];
        for &(offset, field) in fields {
            elements.extend([field.node, offset_node(self, offset)]);
        }
        Ok(TbaaType { node: self.metadata_node(&elements)?, sort: Sort::Struct })
    }
}

fn offset_node(module: &Module, offset: u64) -> Metadata<'_> {
    // SAFETY: the constant is live.
    Metadata::new(unsafe { crate::sys::LLVMValueAsMetadata(module.constant(offset).raw()) }, module)
}

impl<'m> TbaaType<'m> {
    /// A scalar type that descends from this root or scalar, as `int` does from `char` in C.
    pub fn scalar(self, name: &str) -> TbaaType<'m> {
        let module = self.node.module();
        let elements = [module.metadata_string(name), self.node, offset_node(module, 0)];
        TbaaType {
            node: module.raw_tuple(elements.map(Metadata::raw).to_vec()),
            sort: Sort::Scalar,
        }
    }
}

/// Type-based alias analysis.
impl<'m> Value<'m> {
    /// Says that a memory access is of this scalar type. Returns the value.
    /// [`TbaaType`] has an example.
    #[track_caller]
    pub fn tbaa(self, accessed: TbaaType<'m>) -> Result<Self> {
        self.tbaa_field(accessed, 0, accessed)
    }

    /// Says that a memory access is of the scalar at a byte offset in a struct. Returns the value.
    #[track_caller]
    pub fn tbaa_field(
        self,
        within: TbaaType<'m>,
        offset: u64,
        accessed: TbaaType<'m>,
    ) -> Result<Self> {
        use Opcode::{AtomicRmw, Call, CmpXchg, Load, Store, VaArg};
        let opcode = Instruction::try_from(self)?.opcode();
        if !matches!(opcode, Load | Store | Call | VaArg | AtomicRmw | CmpXchg) {
            fail!(InvalidArgument, "a `{opcode}` does not access memory");
        }
        if accessed.sort != Sort::Scalar || within.sort == Sort::Root {
            fail!(InvalidArgument, "an access is of a scalar type, alone or inside a struct");
        }
        let module = self.module();
        let tag =
            module.metadata_node(&[within.node, accessed.node, offset_node(module, offset)])?;
        self.with_metadata("tbaa", tag)
    }
}
