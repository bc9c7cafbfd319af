//! The nodes of debug info, field by field from the catalog, in their newest form.

use super::Parser;
use super::integers::Integer;
use super::lexer::Token;
use crate::error::Result;
use crate::translate::catalog::dwarf::{self, Names, Operator, operator};
use crate::translate::catalog::{
    Field, FieldSpec, NodeKind, POINTER_AUTHENTICATION, Sort, releases, subprogram_flags,
};
use crate::translate::dialect::Syntax;
use crate::translate::model::{SIZES, Slot, TypeId, limits};

/// A node whose slots are on the stack from `start` on.
struct Open {
    kind: NodeKind,
    start: usize,
    /// Fields mostly come in their order, so the search for a label starts after the last.
    next_position: usize,
    /// Those of an old subprogram, which count unless it has `spFlags`.
    old_flags: Option<u64>,
    /// Its width depends on a later field.
    enumerator: Option<Integer>,
}

impl Parser<'_> {
    /// Leaves the slots of `!DIKind(...)` on the stack.
    pub(super) fn push_debug_node(&mut self) -> Result<NodeKind> {
        let (at, name) = (self.here(), &self.lexer.spelling()[1..]);
        let kind = match name {
            b"DILocation" => NodeKind::Location,
            b"MDLocation" => {
                self.has_old_debug_info = true;
                NodeKind::Location
            }
            _ => (NodeKind::ALL.iter().copied().find(|kind| kind.name().as_bytes() == name))
                .ok_or_else(|| self.expected("a kind of node, such as `!DILocation`"))?,
        };
        self.evidence.is_within(kind.releases(), kind.name());
        self.advance();
        self.expect(Token::OpenParen)?;
        if kind == NodeKind::Expression {
            return self.list(Token::CloseParen, Self::push_operation).map(|()| kind);
        }
        let start = self.metadata.slots.len();
        self.metadata.slots.extend(kind.fields().iter().map(|it| Slot(kind.default(it.field))));
        let old_flags = Some(subprogram_flags::DEFINITION);
        let mut node = Open { kind, start, next_position: 0, old_flags, enumerator: None };
        self.list(Token::CloseParen, |parser| parser.field(&mut node))?;
        self.complete_node(at, &mut node)?;
        Ok(kind)
    }

    fn slot(&mut self, node: &Open, field: Field) -> Option<&mut u64> {
        Some(&mut self.metadata.slots[node.start + node.kind.position(field)?].0)
    }

    fn set(&mut self, node: &Open, field: Field, bits: u64) {
        if let Some(slot) = self.slot(node, field) {
            *slot = bits;
        }
    }

    fn get(&mut self, node: &Open, field: Field) -> u64 {
        self.slot(node, field).map_or(0, |slot| *slot)
    }

    #[inline]
    fn field(&mut self, node: &mut Open) -> Result<()> {
        let (label, fields) = (self.label(), node.kind.fields());
        let mut positions = (node.next_position..fields.len()).chain(0..node.next_position);
        let Some(position) = positions.find(|&at| fields[at].field.name().as_bytes() == label)
        else {
            return self.irregular_field(node, label);
        };
        let spec = &fields[position];
        node.next_position = position + 1;
        self.advance();
        let slot = match spec.sort {
            Sort::Ref if node.kind == NodeKind::Location && self.word() != b"null" => {
                self.node()?.into()
            }
            Sort::Ref | Sort::Bound if !self.at_integer() => self.optional_metadata()?,
            _ => return self.plain_field(node, position, spec),
        };
        self.store_field(node, position, spec, slot)
    }

    /// One that holds no node.
    #[inline]
    fn plain_field(&mut self, node: &mut Open, position: usize, spec: &FieldSpec) -> Result<()> {
        let slot = match (spec.sort, spec.field) {
            (_, Field::Size | Field::SizeExpression | Field::Offset | Field::OffsetExpression) => {
                return self.size(node, spec.field);
            }
            (Sort::Bound, Field::Value) => {
                node.enumerator = Some(self.integer()?);
                return Ok(());
            }
            (Sort::Ref | Sort::Bound, _) => self.bound(node.kind, spec)?,
            // An empty source is still embedded.
            (Sort::Text, field) if field != Field::Source && self.lexer.spelling() == b"\"\"" => {
                self.advance();
                Slot(0)
            }
            (Sort::Text, _) => self.metadata_string()?.into(),
            (Sort::Bool, _) => Slot(self.boolean()?.into()),
            (Sort::Signed, _) => Slot(self.signed()? as i32 as u64),
            (Sort::Optional, field) => Slot(self.code(dwarf::names_for(field), field)? + 1),
            (_, Field::Flags) => Slot(self.flag_set(&[dwarf::FLAGS, dwarf::OTHER_FLAGS])?),
            (_, Field::SpFlags) => {
                node.old_flags = None;
                self.evidence.has(Syntax::SubprogramFlags);
                Slot(self.flag_set(&[dwarf::SUBPROGRAM_FLAGS])?)
            }
            (_, Field::PtrAuth) => return self.pointer_authentication(node, 0),
            (_, field) => Slot(self.code(dwarf::names_for(field), field)?),
        };
        self.store_field(node, position, spec, slot)
    }

    #[inline]
    fn store_field(
        &mut self,
        node: &Open,
        position: usize,
        spec: &FieldSpec,
        slot: Slot,
    ) -> Result<()> {
        self.evidence.is_within(spec.releases, "a field of the debug info");
        self.metadata.slots[node.start + position] = slot;
        Ok(())
    }

    /// A size or offset, which has one field for a number and another for anything else.
    #[inline(never)]
    fn size(&mut self, node: &Open, field: Field) -> Result<()> {
        let (number, expression) = SIZES[usize::from(field.name() == Field::Offset.name())];
        if self.at_integer() {
            let bits = self.unsigned()?;
            self.set(node, number, bits);
            return Ok(());
        }
        let slot = self.optional_metadata()?;
        let value = slot.reference().and_then(|id| self.module.metadata.as_value(id));
        match value.and_then(|value| self.module.constants.as_u64(value)) {
            Some(bits) => self.set(node, number, bits),
            None => self.set(node, expression, slot.0),
        }
        Ok(())
    }

    /// A plain number for a reference.
    #[inline(never)]
    fn bound(&mut self, kind: NodeKind, spec: &FieldSpec) -> Result<Slot> {
        if kind == NodeKind::GenericSubrange {
            let start = self.metadata.slots.len();
            let number = self.signed()?;
            self.metadata.slots.extend([Slot(operator::SIGNED_CONSTANT), Slot(number as u64)]);
            return Ok(self.node_of_stack(NodeKind::Expression, start).into());
        }
        let is_limit = matches!(
            spec.field,
            Field::LowerBound | Field::UpperBound | Field::Stride | Field::Bias
        );
        if spec.sort != Sort::Bound && !is_limit {
            return Err(self.expected("metadata or `null`"));
        }
        let integer = self.integer()?;
        self.integer_slot(integer, false)
    }

    /// A constant of as many words as it needs.
    fn integer_slot(&mut self, integer: Integer, is_unsigned: bool) -> Result<Slot> {
        let bits = integer.width(is_unsigned).max(1).next_multiple_of(u64::BITS.into());
        let ty = self.module.types.int(bits.min(limits::INTEGER_BITS) as u32);
        let value = self.integer_of_type(integer, ty)?;
        Ok(self.metadata_value(value).into())
    }

    /// A number, or a name for one.
    #[inline]
    fn code(&mut self, names: Names, field: Field) -> Result<u64> {
        if names.is_empty() || self.at_integer() {
            return self.unsigned_up_to(field.largest());
        }
        if let Some(code) = self.eat_keyword(|word| dwarf::number_named(names, word)) {
            return Ok(code);
        }
        match self.word() {
            b"DW_TAG_auto_variable" | b"DW_TAG_arg_variable" => self.has_old_debug_info = true,
            b"CSK_None" | b"Default" | b"DW_VIRTUALITY_none" => {}
            _ => {
                return Err(
                    self.expected(format_args!("a number, or a name such as `{}`", names[0].1))
                );
            }
        }
        self.advance();
        Ok(0)
    }

    fn flag_set(&mut self, tables: &[Names]) -> Result<u64> {
        let mut bits = 0;
        loop {
            bits |= if self.at_integer() {
                self.u32()?.into()
            } else {
                self.keyword("a flag", |word| match word {
                    b"DIFlagZero" | b"DISPFlagZero" => Some(0),
                    _ => tables.iter().find_map(|names| dwarf::number_named(names, word)),
                })?
            };
            if !self.eat(Token::Bar) {
                return Ok(bits);
            }
        }
    }

    fn pointer_authentication(&mut self, node: &Open, part: usize) -> Result<()> {
        let shift: u32 = POINTER_AUTHENTICATION[..part].iter().map(|(_, width)| width).sum();
        let bits = match POINTER_AUTHENTICATION[part].1 {
            1 => self.boolean()?.into(),
            width => self.unsigned_up_to((1 << width) - 1)?,
        };
        let others = self.get(node, Field::PtrAuth);
        self.set(node, Field::PtrAuth, others | bits << shift);
        Ok(())
    }

    /// A field that the catalog has under another name or as part of another, or not at all.
    #[inline(never)]
    fn irregular_field(&mut self, node: &mut Open, label: &[u8]) -> Result<()> {
        use subprogram_flags::{DEFINITION, LOCAL_TO_UNIT, OPTIMIZED};
        let before = self.lexer;
        self.advance();
        let part = POINTER_AUTHENTICATION.iter().position(|(name, _)| name.as_bytes() == label);
        match (node.kind, label) {
            (NodeKind::Generic, b"operands") => self.push_elements()?,
            (NodeKind::DerivedType, _) if part.is_some() => {
                self.pointer_authentication(node, part.unwrap_or(0))?;
            }
            (NodeKind::Subprogram, b"isLocal") => self.old_flag(node, LOCAL_TO_UNIT)?,
            (NodeKind::Subprogram, b"isDefinition") => self.old_flag(node, DEFINITION)?,
            (NodeKind::Subprogram, b"isOptimized") => self.old_flag(node, OPTIMIZED)?,
            (NodeKind::Subprogram, b"virtuality") => {
                let virtuality = self.code(dwarf::VIRTUALITIES, Field::SpFlags)?;
                let virtuality = virtuality & subprogram_flags::VIRTUALITY;
                node.old_flags = node.old_flags.map(|flags| flags | virtuality);
            }
            (NodeKind::Subprogram, b"variables") => {
                self.evidence.predates(Syntax::RetainedNodes);
                let nodes = self.optional_metadata()?;
                self.set(node, Field::RetainedNodes, nodes.0);
            }
            (NodeKind::CompileUnit, b"gnuPubnames") => {
                let is_gnu = self.boolean()?;
                self.set(node, Field::NameTableKind, is_gnu.into());
            }
            // Later releases have no place for these.
            (NodeKind::Module, b"isysroot" | b"sysroot") => _ = self.string()?,
            (NodeKind::Namespace, b"file") => _ = self.optional_metadata()?,
            (NodeKind::Namespace, b"line") => {
                self.evidence.is_printed_by(releases!(3.2, 4));
                self.unsigned()?;
            }
            (NodeKind::LocalVariable, b"tag") => _ = self.code(dwarf::TAGS, Field::Tag)?,
            (NodeKind::CompileUnit, b"subprograms")
            | (NodeKind::Subprogram, b"function")
            | (NodeKind::GlobalVariable, b"variable" | b"expr") => {
                self.has_old_debug_info = true;
                self.optional_metadata()?;
            }
            _ => {
                self.lexer = before;
                return Err(self.expected(format_args!("a field of `!{}`", node.kind.name())));
            }
        }
        Ok(())
    }

    fn old_flag(&mut self, node: &mut Open, bit: u64) -> Result<()> {
        self.evidence.predates(Syntax::SubprogramFlags);
        let is_set = self.boolean()?;
        node.old_flags =
            node.old_flags.map(|flags| if is_set { flags | bit } else { flags & !bit });
        Ok(())
    }

    #[inline]
    fn complete_node(&mut self, at: usize, node: &mut Open) -> Result<()> {
        use subprogram_flags::{MAIN_SUBPROGRAM, OLD_MAIN_SUBPROGRAM};
        match node.kind {
            NodeKind::Location if self.get(node, Field::Scope) == 0 => {
                return Err(self.error_at(at, "a location needs a `scope`"));
            }
            NodeKind::Enumerator => {
                let is_unsigned = self.get(node, Field::IsUnsigned) != 0;
                let Some(integer) = node.enumerator.take() else {
                    return Err(self.error_at(at, "an enumerator needs a number as its `value`"));
                };
                let value = self.integer_slot(integer, is_unsigned)?;
                self.set(node, Field::Value, value.0);
            }
            NodeKind::FixedPointType => {
                for field in [Field::Numerator, Field::Denominator] {
                    let given = Slot(self.get(node, field)).reference();
                    let value = given.and_then(|id| self.module.metadata.as_value(id));
                    let ty = value.map(|value| self.module.type_of_constant(value));
                    if ty.and_then(|ty| self.module.types.int_bits(ty)).is_none() {
                        let zero = self.module.int(TypeId::I64, 0);
                        let zero = self.metadata_value(zero);
                        self.set(node, field, Slot::from(zero).0);
                    }
                }
            }
            NodeKind::Subprogram => {
                let flags = self.get(node, Field::Flags);
                let own = node.old_flags.unwrap_or(self.get(node, Field::SpFlags));
                let main = if flags & OLD_MAIN_SUBPROGRAM != 0 { MAIN_SUBPROGRAM } else { 0 };
                self.set(node, Field::Flags, flags & !OLD_MAIN_SUBPROGRAM);
                self.set(node, Field::SpFlags, own | main);
            }
            NodeKind::GlobalVariableExpression if self.get(node, Field::Expr) == 0 => {
                let empty = self.node_of_stack(NodeKind::Expression, self.metadata.slots.len());
                self.set(node, Field::Expr, Slot::from(empty).0);
            }
            _ => {}
        }
        Ok(())
    }

    /// An element of a `DIExpression`.
    fn push_operation(&mut self) -> Result<()> {
        if self.at_integer() {
            let number = self.unsigned()?;
            self.metadata.slots.push(Slot(number));
            return Ok(());
        }
        let word = self.word();
        self.has_old_debug_info |= word == b"DW_OP_bit_piece";
        let code = self.keyword("an operator such as `DW_OP_deref`, or a number", |word| {
            let operator = word.strip_prefix(b"DW_OP_").and_then(Operator::code_named);
            operator.or_else(|| dwarf::number_named(dwarf::ENCODINGS, word))
        })?;
        // The catalog does not tell which operators LLVM 4 had.
        let known_by = Operator::of(code).releases;
        if word.starts_with(b"DW_OP_") && known_by != releases!(5) {
            self.evidence.is_within(known_by, "an operator of a `DIExpression`");
        }
        // Up to LLVM 4 these had their right operand beside them.
        let has_operand = self.token() == Token::Comma && self.peek().token == Token::Integer;
        if has_operand && matches!(word, b"DW_OP_plus" | b"DW_OP_minus") && self.may_be_llvm_4() {
            self.advance();
            let operand = self.unsigned()?;
            let operations = match word {
                b"DW_OP_plus" => &[operator::PLUS_CONSTANT, operand][..],
                _ => &[operator::UNSIGNED_CONSTANT, operand, code],
            };
            self.metadata.slots.extend(operations.iter().map(|&number| Slot(number)));
        } else {
            self.metadata.slots.push(Slot(code));
        }
        Ok(())
    }

    fn may_be_llvm_4(&self) -> bool {
        releases!(3.2, 4).contains(self.evidence.oldest())
    }
}
