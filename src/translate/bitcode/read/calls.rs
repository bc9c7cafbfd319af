//! The records of `call`, `invoke` and `callbr`, and of their operand bundles.

use super::fields::{Fields, damaged, look_up};
use super::function::FunctionReader;
use super::instructions::Decoded;
use super::metadata::Numbered;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::call as bit;
use crate::translate::model::{Bundle, BundlesId, Call, Op, Span, Tail, TypeId};

impl FunctionReader<'_, '_> {
    /// Bundles come before their call, but their operands go after its arguments, so the record
    /// is kept until then.
    pub fn read_bundle(&mut self, mut fields: Fields) -> Result<()> {
        let tag = look_up(&self.reader.tables.bundle_tags, fields.next()?, "bundle tag")?;
        self.scratch.bundles.push(Bundle { tag, len: fields.0.len() as u32 });
        self.scratch.bundle_fields.extend_from_slice(fields.0);
        Ok(())
    }

    fn push_bundles(&mut self) -> Result<Option<BundlesId>> {
        let (mut bundles, kept) = (
            std::mem::take(&mut self.scratch.bundles),
            std::mem::take(&mut self.scratch.bundle_fields),
        );
        let mut all = Fields(&kept);
        for bundle in &mut bundles {
            let (mut fields, start) =
                (Fields(all.take(bundle.len.into())?), self.body.operand_pool.len());
            while let Some(&first) = fields.0.first() {
                if first == bit::METADATA_IN_BUNDLE {
                    self.push_metadata_argument(self.absolute(fields.take(2)?[1]).into())?;
                } else {
                    self.push_typed(&mut fields)?;
                }
            }
            bundle.len = Span::since(start, &self.body.operand_pool).len;
        }
        Ok(self.body.bundles.push_some(&bundles))
    }

    pub fn read_call(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let (attributes, bits) = (fields.next()?, fields.next()?);
        let flags = if bits & bit::HAS_FLAGS != 0 { fields.next()? } else { 0 };
        if let Some(record) = self.read_debug_intrinsic(fields)? {
            return Ok((record, TypeId::VOID, 0));
        }
        let (mut call, ty) = self.read_callee_and_arguments(
            attributes,
            bits >> bit::CONVENTION_SHIFT,
            bits & bit::EXPLICIT_TYPE,
            fields,
        )?;
        let marks =
            [(bit::NO_TAIL, Tail::Never), (bit::MUST_TAIL, Tail::Must), (bit::TAIL, Tail::May)];
        call.tail =
            marks.iter().find(|(mark, _)| bits & mark != 0).map_or(Tail::None, |mark| mark.1);
        Ok((Op::Call(self.body.add_call(call)), ty, flags))
    }

    pub fn read_invoke(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let (attributes, bits, targets) = (fields.next()?, fields.next()?, fields.take(2)?);
        let (call, ty) = self.read_callee_and_arguments(
            attributes,
            bits,
            bits & bit::INVOKE_EXPLICIT_TYPE,
            fields,
        )?;
        self.push_blocks(targets)?;
        Ok((Op::Invoke(self.body.add_call(call)), ty, 0))
    }

    pub fn read_call_br(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let (attributes, bits) = (fields.next()?, fields.next()?);
        let (default, indirect) = (fields.take(1)?, fields.counted()?);
        let (call, ty) = self.read_callee_and_arguments(
            attributes,
            bits >> bit::CONVENTION_SHIFT,
            bits & bit::EXPLICIT_TYPE,
            fields,
        )?;
        self.push_blocks(default)?;
        self.push_blocks(indirect)?;
        Ok((Op::CallBr(self.body.add_call(call)), ty, 0))
    }

    /// Also gives the type of the result.
    fn read_callee_and_arguments(
        &mut self,
        attributes: u64,
        convention: u64,
        explicit_type: u64,
        fields: &mut Fields,
    ) -> Result<(Call, TypeId)> {
        let function_type = self.reader.ty(fields)?;
        let signature =
            self.reader.module.types.as_function(function_type).filter(|_| explicit_type != 0);
        let signature = signature.ok_or_else(|| damaged("a call does not give a function type"))?;
        let (result, variadic) = (signature.result, signature.variadic);
        let mut types = std::mem::take(&mut self.scratch.argument_types);
        types.clear();
        types.extend_from_slice(&signature.params);

        self.push_typed(fields)?;
        for &param in &types {
            match param {
                TypeId::METADATA => {
                    self.push_metadata_argument(self.absolute(fields.next()?).into())?
                }
                TypeId::LABEL => self.push_blocks(fields.take(1)?)?,
                _ => self.push_value(fields)?,
            }
        }
        while variadic && !fields.is_empty() {
            types.push(self.push_typed(fields)?);
        }
        let attributes =
            self.reader.fit_attributes(self.reader.attribute_list(attributes)?, &types)?;
        self.scratch.argument_types = types;
        let bundles = if self.scratch.bundles.is_empty() { None } else { self.push_bundles()? };
        let convention = (convention & bit::CONVENTION_MASK) as u16;
        Ok((Call { function_type, attributes, bundles, convention, tail: Tail::None }, result))
    }

    fn push_metadata_argument(&mut self, number: u64) -> Result<()> {
        match self.reader.tables.metadata.get(number)? {
            Numbered::Item(id) => self.push_unnumbered(id.into()),
            Numbered::Local(number) => _ = self.push_numbered(number),
            _ => fail!(Unsupported, "a `DIArgList` outside a debug intrinsic cannot be converted"),
        }
        Ok(())
    }
}
