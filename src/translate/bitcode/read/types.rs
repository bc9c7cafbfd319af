//! The type table.

use std::collections::HashSet;
use std::sync::Arc;

use super::Reader;
use super::fields::{Fields, address_space, bytes_of, damaged, invalid, unknown};
use crate::Pointers;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::types as code;
use crate::translate::model::{
    FloatKind, FunctionType, InputMap, Seeded, StructType, TargetType, Type, TypeId, limits,
};
use crate::translate::verify::{check_containment, check_parts, check_spelling};

#[derive(Default)]
struct TypeTable {
    /// The name for the next struct or target type.
    name: Vec<u8>,
    /// The structs that were used before their record, by type number.
    promised: InputMap<u64, TypeId>,
    names: HashSet<Vec<u8>, Seeded>,
    pointers: Option<Pointers>,
}

impl Reader<'_> {
    pub(super) fn read_types(&mut self) -> Result<()> {
        if !self.tables.types.is_empty() || !self.module.globals.is_empty() {
            return Err(damaged("a type table comes after another, or after a global"));
        }
        let mut table = TypeTable::default();
        self.each_record(|reader, code, fields| reader.read_type_record(&mut table, code, fields))?;
        if !table.promised.is_empty() {
            return Err(damaged("a type is used before its record, and is no struct"));
        }
        // Each global brings a pointer type, so a module with none has no use for either mode.
        self.module.pointers = table.pointers.unwrap_or(Pointers::Opaque);
        check_spelling(&self.module.types)?;
        check_containment(&self.module.types)
    }

    fn read_type_record(
        &mut self,
        table: &mut TypeTable,
        code: u32,
        mut fields: Fields,
    ) -> Result<()> {
        let id = match code {
            code::COUNT => return Ok(()),
            code::NAME => {
                table.name = bytes_of(fields.rest());
                return Ok(());
            }
            code::OPAQUE_STRUCT | code::IDENTIFIED_STRUCT => {
                self.read_identified_struct(table, code, fields)?
            }
            _ => {
                let ty = self.read_type(table, code, &mut fields)?;
                fields.finish()?;
                self.module.types.intern(ty)
            }
        };
        check_parts(&self.module.types, id)?;
        self.tables.types.push(id);
        limits::check_count(self.tables.types.len(), "types")
    }

    fn read_identified_struct(
        &mut self,
        table: &mut TypeTable,
        code: u32,
        mut fields: Fields,
    ) -> Result<TypeId> {
        let number = self.tables.types.len() as u64;
        let id = self.part(table, number);
        let name = std::mem::take(&mut table.name);
        self.module.types.set_name(id, &name);
        if !name.is_empty() && !table.names.insert(name.clone()) {
            // LLVM keeps such structs apart in the same way, and Zig relies on it.
            self.module.types.set_name(id, &[name, format!(".{number}").into_bytes()].concat());
        }
        if code == code::IDENTIFIED_STRUCT {
            let packed = fields.flag()?;
            let members = self.parts(table, fields.rest());
            self.module.types.set_body(id, &members, packed);
        }
        table.promised.remove(&number);
        Ok(id)
    }

    fn part(&mut self, table: &mut TypeTable, number: u64) -> TypeId {
        self.tables.types.get(number as usize).copied().unwrap_or_else(|| {
            *table
                .promised
                .entry(number)
                .or_insert_with(|| self.module.types.identified_struct(b""))
        })
    }

    fn parts(&mut self, table: &mut TypeTable, numbers: &[u64]) -> Arc<[TypeId]> {
        numbers.iter().map(|&number| self.part(table, number)).collect()
    }

    fn read_type(&mut self, table: &mut TypeTable, code: u32, fields: &mut Fields) -> Result<Type> {
        Ok(match code {
            code::VOID => Type::Void,
            code::LABEL => Type::Label,
            code::METADATA => Type::Metadata,
            code::TOKEN => Type::Token,
            code::X86_MMX => Type::X86Mmx,
            code::X86_AMX => Type::X86Amx,
            code::HALF => Type::Float(FloatKind::Half),
            code::BFLOAT => Type::Float(FloatKind::BFloat),
            code::FLOAT => Type::Float(FloatKind::Float),
            code::DOUBLE => Type::Float(FloatKind::Double),
            code::X86_FP80 => Type::Float(FloatKind::X86Fp80),
            code::FP128 => Type::Float(FloatKind::Fp128),
            code::PPC_FP128 => Type::Float(FloatKind::PpcFp128),
            code::INTEGER => Type::Int(integer_width(fields.next()?)?),
            code::BYTE => Type::Byte(integer_width(fields.next()?)?),
            code::TYPED_POINTER | code::OPAQUE_POINTER => {
                let mode =
                    if code == code::TYPED_POINTER { Pointers::Typed } else { Pointers::Opaque };
                if *table.pointers.get_or_insert(mode) != mode {
                    return Err(damaged("there are both typed and opaque pointers"));
                }
                let pointee = if mode == Pointers::Typed {
                    Some(self.part(table, fields.next()?))
                } else {
                    None
                };
                Type::Pointer { pointee, address_space: address_space(fields.or_zero())? }
            }
            code::ARRAY => {
                Type::Array { len: fields.next()?, element: self.part(table, fields.next()?) }
            }
            code::VECTOR => Type::Vector {
                len: lane_count(fields.next()?)?,
                element: self.part(table, fields.next()?),
                scalable: fields.or_zero() != 0,
            },
            code::LITERAL_STRUCT => Type::Struct(StructType {
                name: None,
                packed: fields.flag()?,
                fields: self.parts(table, fields.rest()),
                opaque: false,
            }),
            code::FUNCTION => Type::Function(FunctionType {
                variadic: fields.flag()?,
                result: self.part(table, fields.next()?),
                params: self.parts(table, fields.rest()),
            }),
            code::TARGET => Type::Target(Arc::new(TargetType {
                name: std::mem::take(&mut table.name),
                types: self.parts(table, fields.counted()?).to_vec(),
                ints: fields.rest().iter().map(|&int| int as u32).collect(),
            })),
            _ => return Err(unknown("type record", code)),
        })
    }
}

pub(super) fn integer_width(bits: u64) -> Result<u32> {
    (1..=limits::INTEGER_BITS)
        .contains(&bits)
        .then_some(bits as u32)
        .ok_or_else(|| invalid("integer width", bits))
}

fn lane_count(lanes: u64) -> Result<u32> {
    if lanes > limits::VECTOR_LANES {
        fail!(
            LimitExceeded,
            "a vector has {lanes} lanes, and the limit is {}",
            limits::VECTOR_LANES
        );
    }
    (lanes > 0).then_some(lanes as u32).ok_or_else(|| invalid("vector length", lanes))
}
