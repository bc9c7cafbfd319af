//! Checks the types of what an expansion has just made. A signature does not say all that an
//! intrinsic needs of its types, and the passes that follow rely on them.

use super::Editor;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::catalog::Release;
use crate::translate::model::{ConstId, ConstKind, Constant, InstId, Module, Type, TypeId};
use crate::translate::verify::{check_parts, is_storable, typing};

/// How many instructions, constants and types there were before a rewrite.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint([usize; 3]);

impl Checkpoint {
    #[inline]
    pub fn of(editor: &Editor) -> Self {
        Self([editor.body.insts.len(), editor.module.constants.len(), editor.module.types.len()])
    }

    /// Checks what has been made since.
    #[inline]
    pub fn check(self, editor: &Editor) -> Result<()> {
        // None of the counts ever falls.
        let total = |Self([insts, constants, types])| insts + constants + types;
        if total(self) == total(Self::of(editor)) { Ok(()) } else { self.check_additions(editor) }
    }

    #[inline(never)]
    fn check_additions(self, editor: &Editor) -> Result<()> {
        let (module, body, Self([insts, constants, types])) =
            (&*editor.module, &*editor.body, self);
        module.check_work()?;
        let mut operands = Vec::new();
        let mut check = || {
            (types..module.types.len()).try_for_each(|id| check_type(module, TypeId::new(id)))?;
            (constants..module.constants.len())
                .try_for_each(|id| check_constant(module, ConstId::new(id)))?;
            (insts..body.insts.len()).map(InstId::new).try_for_each(|id| {
                operands.clear();
                operands.extend(body.operands(id).iter().map(|&value| module.type_of(body, value)));
                typing::check(module, Release::OLDEST, body, id, TypeId::VOID, &operands)
            })
        };
        check().map_err(|error: Error| {
            let (what, why) = (body[editor.current()].op.name(), error.message());
            Error::new(
                ErrorKind::Verify,
                format!("a `{what}` has the wrong types to be rewritten: {why}"),
            )
        })
    }
}

fn check_type(module: &Module, id: TypeId) -> Result<()> {
    if matches!(module.types[id], Type::Int(0) | Type::Vector { len: 0, .. }) {
        fail!(Verify, "there is no type `{}`", module.types.display(id));
    }
    check_parts(&module.types, id)
}

fn check_constant(module: &Module, id: ConstId) -> Result<()> {
    let Constant { ty, kind, .. } = module.constants[id];
    let fits = match (kind, &module.types[ty]) {
        (ConstKind::Aggregate, _) => {
            return typing::check_constant(
                module,
                Release::OLDEST,
                ty,
                kind,
                module.constants.operands(id),
            );
        }
        (ConstKind::Int(_) | ConstKind::WideInt(_), ty) => {
            matches!(ty, Type::Int(_) | Type::Byte(_))
        }
        (ConstKind::Float(_), ty) => matches!(ty, Type::Float(_)),
        (_, ty) => is_storable(ty) || *ty == Type::Token,
    };
    if !fits {
        fail!(Verify, "a constant cannot have the type `{}`", module.types.display(ty));
    }
    Ok(())
}
