//! The members of structs and unions.

use std::ptr::null_mut;

use super::{File, SourceType, Tag};
use crate::error::{Result, fail};
use crate::ir::{check_text, coded_enum};
use crate::sys::{self, LcDebugMember};

coded_enum! {
    /// Who may use a [member](Member::access). [`Member`] has an example.
    Access {
        /// Only its own type.
        Private = 1,
        /// Also the types that are derived from that.
        Protected = 2,
        /// Anyone.
        Public = 3,
    }
}

/// A member of a struct or union, for [`SourceType::set_members`].
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let unit = module.add_debug_unit("shapes.cpp", debug::Language::CPP)?;
/// # let (file, int) = (unit.file(), unit.basic_type("int", 4, debug::Encoding::Signed)?);
/// use llvm_compat::debug::{Access, Member};
///
/// let shape = unit.struct_type(file.name_at("shape", 1), 4)?;
/// shape.set_members(&[Member::new("id", int, 0).access(Access::Protected)])?;
/// let circle = unit.struct_type(file.name_at("circle", 5), 8)?;
/// circle.set_members(&[Member::base(shape, 0), Member::new("radius", int, 4).at(file, 6)])?;
/// assert_eq!(circle.node().members()[1].line(), 6);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Member<'a, 'm> {
    name: &'a str,
    ty: SourceType<'m>,
    first_bit: u64,
    width: Option<u32>,
    is_base: bool,
    place: Option<(File<'m>, u32)>,
    access: Option<Access>,
}

impl<'a, 'm> Member<'a, 'm> {
    /// A member at a byte offset, such as [`Type::offset_of`](crate::Type::offset_of) gives.
    #[doc(alias = "create_member_type")]
    pub fn new(name: &'a str, ty: SourceType<'m>, offset: u64) -> Self {
        let first_bit = offset.saturating_mul(8);
        Self { name, ty, first_bit, width: None, is_base: false, place: None, access: None }
    }

    /// A member that takes only some bits, counted from the start of the struct.
    pub fn bit_field(name: &'a str, ty: SourceType<'m>, first_bit: u64, width: u32) -> Self {
        Self { first_bit, width: Some(width), ..Self::new(name, ty, 0) }
    }

    /// A struct that this one is derived from, at a byte offset.
    pub fn base(ty: SourceType<'m>, offset: u64) -> Self {
        Self { is_base: true, ..Self::new("", ty, offset) }
    }

    /// The same member, declared at this line rather than at that of its struct.
    #[must_use]
    pub fn at(self, file: File<'m>, line: u32) -> Self {
        Self { place: Some((file, line)), ..self }
    }

    /// The same member, with this access rather than the language's default.
    #[must_use]
    pub fn access(self, access: Access) -> Self {
        Self { access: Some(access), ..self }
    }

    #[track_caller]
    fn lend(self, record: SourceType<'m>) -> Result<LcDebugMember> {
        let (module, name) = (record.node.module(), self.name);
        check_text("the name of a member", name)?;
        let ty = self.ty.raw_in(module)?;
        let whole = self.ty.complete_bits(format_args!("the member `{name}`"))?;
        let (size, room) = (self.width.map_or(whole, u64::from), record.bits());
        if self.ty.underlying() == record.node() || self.first_bit.saturating_add(size) > room {
            fail!(
                InvalidArgument,
                "the member `{name}` does not fit in a type of {} bytes",
                room / 8
            );
        }
        let is_struct = |ty: SourceType<'_>| matches!(ty.node().tag(), Tag::STRUCT | Tag::CLASS);
        if self.is_base && !(is_struct(self.ty) && is_struct(record)) {
            fail!(
                TypeMismatch,
                "a struct is derived from a struct, not {:?} from {:?}",
                record.node(),
                self.ty.node()
            );
        }
        let (file, line) = match self.place {
            Some((file, line)) => (file.0.check_of(module).map(|()| file.0.raw())?, line),
            None => (null_mut(), 0),
        };
        Ok(LcDebugMember {
            name: sys::lend(name),
            type_: ty,
            file,
            line,
            offset: self.first_bit,
            size,
            access: self.access.map_or(0, Access::code),
            is_bit_field: self.width.is_some(),
            is_base: self.is_base,
        })
    }
}

impl<'m> SourceType<'m> {
    /// Gives a struct or union its members, once. [`SourceType`] has an example.
    #[track_caller]
    pub fn set_members(self, members: &[Member<'_, 'm>]) -> Result<()> {
        let module = self.node.module();
        if self.node().is_declaration() {
            fail!(InvalidArgument, "{:?} is only declared; `define` it first", self.node());
        }
        let mut raws = Vec::with_capacity(members.len());
        for member in members {
            let member = member.lend(self)?;
            // SAFETY: all are live and of this module.
            raws.push(unsafe { sys::lc_debug_member(module.raw(), self.node.raw(), &member) });
        }
        // SAFETY: the type is live, and the tuple holds members.
        let set =
            || unsafe { sys::lc_debug_set_members(self.node.raw(), module.raw_tuple(raws).raw()) };
        if !self.node().tag().is_record() || !set() {
            fail!(InvalidArgument, "only a struct or union is given members, and only once");
        }
        Ok(())
    }
}
