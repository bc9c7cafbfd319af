//! The type table.

use super::{ID_WIDTH, Writer};
use crate::translate::bitcode::records::codes::{block, types as code};
use crate::translate::model::{FloatKind, FunctionType, StructType, Type};

impl Writer<'_> {
    pub(super) fn write_types(&mut self) {
        self.stream.enter(block::TYPES, ID_WIDTH);
        self.stream.record(code::COUNT, &[self.numbers.type_order.len() as u64]);
        for position in 0..self.numbers.type_order.len() {
            let code = self.describe_type(&self.module.types[self.numbers.type_order[position]]);
            self.emit(code);
        }
        self.stream.leave();
    }

    /// Pushes the operands of the type's record, and gives its code.
    fn describe_type(&mut self, ty: &Type) -> u32 {
        let (code, before, after): (_, Option<u64>, Option<u64>) = match *ty {
            Type::Void => return code::VOID,
            Type::Label => return code::LABEL,
            Type::Metadata => return code::METADATA,
            Type::Token => return code::TOKEN,
            Type::X86Mmx => return code::X86_MMX,
            Type::X86Amx => return code::X86_AMX,
            Type::Float(kind) => return float_code(kind),
            Type::Int(bits) => (code::INTEGER, Some(bits.into()), None),
            Type::Byte(bits) => (code::BYTE, Some(bits.into()), None),
            Type::Pointer { pointee: None, address_space } => {
                (code::OPAQUE_POINTER, None, Some(address_space.into()))
            }
            Type::Pointer { address_space, .. } => {
                (code::TYPED_POINTER, None, Some(address_space.into()))
            }
            Type::Array { len, .. } => (code::ARRAY, Some(len), None),
            Type::Vector { len, scalable, .. } => {
                (code::VECTOR, Some(len.into()), scalable.then_some(1))
            }
            Type::Function(FunctionType { variadic, .. }) => {
                (code::FUNCTION, Some(variadic.into()), None)
            }
            Type::Struct(StructType { name: None, packed, .. }) => {
                (code::LITERAL_STRUCT, Some(packed.into()), None)
            }
            Type::Struct(StructType { name: Some(ref name), packed, opaque, .. }) => {
                self.write_type_name(name);
                (
                    if opaque { code::OPAQUE_STRUCT } else { code::IDENTIFIED_STRUCT },
                    Some(packed.into()),
                    None,
                )
            }
            Type::Target(ref target) => {
                self.write_type_name(&target.name);
                (code::TARGET, Some(target.types.len() as u64), None)
            }
        };
        self.record.extend(before);
        ty.parts().for_each(|part| self.push_type(part));
        self.record.extend(after);
        if let Type::Target(target) = ty {
            target.ints.iter().for_each(|&int| self.push(int));
        }
        code
    }

    fn write_type_name(&mut self, name: &[u8]) {
        if !name.is_empty() {
            self.push_bytes(name);
            self.emit_in(block::TYPES, code::NAME);
        }
    }
}

fn float_code(kind: FloatKind) -> u32 {
    match kind {
        FloatKind::Half => code::HALF,
        FloatKind::BFloat => code::BFLOAT,
        FloatKind::Float => code::FLOAT,
        FloatKind::Double => code::DOUBLE,
        FloatKind::X86Fp80 => code::X86_FP80,
        FloatKind::Fp128 => code::FP128,
        FloatKind::PpcFp128 => code::PPC_FP128,
    }
}
