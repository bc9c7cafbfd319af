//! Debug records, and the calls of `llvm.dbg.*` that become records.

use super::Parser;
use super::lexer::Token;
use crate::error::Result;
use crate::translate::catalog::LossClass;
use crate::translate::dialect::Capability;
use crate::translate::model::{DebugKind, DebugRecord, Flags, InstId, MdId, Op, TypeId};

/// What follows `llvm.dbg.` in the intrinsics that become records.
pub(super) fn is_debug_intrinsic(name: &[u8]) -> bool {
    matches!(name, b"value" | b"declare" | b"addr" | b"assign" | b"label")
}

impl<'a> Parser<'a> {
    /// `#dbg_value(...)` and its kin.
    pub(super) fn debug_record(&mut self) -> Result<()> {
        let (at, start) = (self.here(), self.open.operands.len());
        let name = self.lexer.spelling().strip_prefix(b"#dbg_").unwrap_or_default();
        match name {
            b"declare_value" => self.evidence.has(Capability::DeclareValueRecords),
            _ if is_debug_intrinsic(name) && name != b"addr" => {}
            _ => return Err(self.expected("a debug record, such as `#dbg_value`")),
        }
        self.evidence.has(Capability::DebugRecords);
        self.advance();
        let Some(op) = self.record_arguments(name, false)? else {
            return Err(self.expected("`,`"));
        };
        self.expect(Token::Comma)?;
        let inst = self.create(at, op, Flags::NONE, TypeId::VOID, start);
        self.location(inst)?;
        self.expect(Token::CloseParen)
    }

    /// The end of the callee's name, if that is a debug intrinsic.
    #[inline]
    pub(super) fn debug_intrinsic(&self) -> Option<&'a [u8]> {
        self.lexer.spelling().strip_prefix(b"@llvm.dbg.").filter(|name| is_debug_intrinsic(name))
    }

    /// From the callee on. `None` for a call from before LLVM 3.6, which has no expression.
    pub(super) fn debug_call(&mut self, name: &[u8]) -> Result<Option<Op>> {
        self.evidence.predates(Capability::DebugRecords);
        self.advance();
        let start = self.open.operands.len();
        let op = self.record_arguments(name, true)?;
        self.expect(Token::CloseParen)?;
        self.function_attributes()?;
        self.attributes.end_draft();
        if op.is_none() {
            self.has_old_debug_info = true;
            self.open.operands.truncate(start);
        }
        Ok(op)
    }

    /// LLVM too discards a debug intrinsic that has none. It is the last instruction.
    pub(super) fn drop_record_without_location(&mut self, inst: InstId) {
        if self.open.body.inst_locations.get(inst).is_none() {
            self.open.body.set_attachments(inst, &[]);
            self.open.insts.pop();
            self.instruction_offsets.pop();
            self.report.add(LossClass::DebugInfo, "debug record with no location", 1);
        }
    }

    /// From `(` to the last argument that a call and a record share.
    fn record_arguments(&mut self, name: &[u8], is_call: bool) -> Result<Option<Op>> {
        self.expect(Token::OpenParen)?;
        self.start_argument(is_call)?;
        if name == b"label" {
            let variable = self.node()?;
            let record =
                DebugRecord { kind: DebugKind::Label, variable, expression: None, arg_list: false };
            return Ok(Some(Op::Debug(self.open.body.debug_records.push(record))));
        }
        let arg_list = self.push_variable_location()?;
        self.expect(Token::Comma)?;
        if is_call && self.token() == Token::IntType {
            // An offset, which front ends left at zero.
            self.evidence.has(Capability::DebugValueOffset);
            self.typed_constant()?;
            self.expect(Token::Comma)?;
        }
        self.start_argument(is_call)?;
        let variable = self.node()?;
        if self.token() == Token::CloseParen {
            return Ok(None);
        }
        let mut expression = self.next_node(is_call)?;
        let kind = match name {
            b"declare" => DebugKind::Declare,
            b"declare_value" => DebugKind::DeclareValue,
            b"assign" => {
                let id = self.next_node(is_call)?;
                self.expect(Token::Comma)?;
                self.start_argument(is_call)?;
                self.push_debug_operand()?;
                DebugKind::Assign { id, address_expression: self.next_node(is_call)? }
            }
            b"addr" => {
                // Its expression may be defined later.
                let dereferenced = self.module.metadata.tuple([expression]);
                self.dereferenced.push((expression, dereferenced));
                expression = dereferenced;
                DebugKind::Value
            }
            _ => DebugKind::Value,
        };
        let record = DebugRecord { kind, variable, expression: Some(expression), arg_list };
        Ok(Some(Op::Debug(self.open.body.debug_records.push(record))))
    }

    #[inline]
    fn start_argument(&mut self, is_call: bool) -> Result<()> {
        if is_call { self.expect_word("metadata") } else { Ok(()) }
    }

    fn next_node(&mut self, is_call: bool) -> Result<MdId> {
        self.expect(Token::Comma)?;
        self.start_argument(is_call)?;
        self.node()
    }

    fn push_debug_operand(&mut self) -> Result<()> {
        let operand = self.debug_operand()?;
        self.open.operands.push(operand);
        Ok(())
    }

    /// Says whether it is a list.
    fn push_variable_location(&mut self) -> Result<bool> {
        if self.lexer.spelling() != b"!DIArgList" {
            return self.push_debug_operand().map(|()| false);
        }
        self.evidence.has(Capability::DebugArgumentLists);
        self.advance();
        self.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| parser.push_typed().map(drop))?;
        Ok(true)
    }
}
