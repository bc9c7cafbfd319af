//! Insisting on a kind of type.

use llvm_compat::{ErrorKind, TypeKind};

use crate::harness::{assert_refused, each_mode};

#[test]
fn only_the_kind_of_the_type_is_accepted() {
    each_mode(|m| {
        let int = m.i32();
        let types = [
            (m.void(), TypeKind::Void),
            (int, TypeKind::Int),
            (m.f64(), TypeKind::Float),
            (int.pointer(), TypeKind::Pointer),
            (int.array(2)?, TypeKind::Array),
            (int.vector(2)?, TypeKind::Vector),
            (int.scalable_vector(2)?, TypeKind::Vector),
            (m.struct_type(&[int])?, TypeKind::Struct),
            (m.fn_type(int, &[])?, TypeKind::Function),
            (m.token(), TypeKind::Other),
        ];
        for (ty, own) in types {
            for (_, asked) in types {
                let expected = if asked == own { Ok(ty) } else { Err(ErrorKind::TypeMismatch) };
                assert_eq!(ty.require_kind(asked).map_err(|error| error.kind()), expected);
            }
        }
        let null = int.pointer().zero()?;
        assert_eq!(null.require_kind(TypeKind::Pointer)?.ty().pointee(), Some(int));
        let refused = m.constant(1.5).require_kind(TypeKind::Int);
        assert_refused(refused, ErrorKind::TypeMismatch, &["an integer", "`double`"]);
        Ok(())
    });
}
