//! The records of comdats, variables, functions, aliases and ifuncs.

use std::sync::Arc;

use super::fields::{
    Fields, address_space, damaged, decode, decode_align, invalid, look_up_optional, unknown,
};
use super::{Known, Reader, debug};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::{call, module as code, variable};
use crate::translate::model::{
    AttrSlot, CodeModel, Comdat, ComdatId, ComdatSelection, ConstId, ConstKind, DllStorage,
    Function, Global, GlobalId, GlobalKind, Linkage, Module, ThreadLocal, TypeId, UnnamedAddr,
    Value, Variable, Visibility, limits,
};
use crate::translate::verify::is_storable;

impl<'a> Reader<'a> {
    /// An offset and a size in the string table.
    fn name(&mut self, fields: &mut Fields) -> Result<&'a [u8]> {
        let (offset, size) = (fields.or_zero() as usize, fields.or_zero() as usize);
        if size == 0 {
            return Ok(&[]);
        }
        let name = self.string_table.and_then(|table| table.get(offset..offset.checked_add(size)?));
        let name = name.ok_or_else(|| damaged("a name lies outside the string table"))?;
        self.allowance.spend(size)?;
        if name.contains(&0) {
            return Err(damaged("a name holds a NUL"));
        }
        Ok(name)
    }

    fn partition(&mut self, fields: &mut Fields) -> Result<Option<Arc<[u8]>>> {
        Ok(Some(self.name(fields)?).filter(|name| !name.is_empty()).map(Arc::from))
    }

    fn section(&mut self, fields: &mut Fields) -> Result<Option<Arc<[u8]>>> {
        let section = look_up_optional(&self.tables.sections, fields.next()?, "section number")?;
        Ok(section.filter(|name| !name.is_empty()))
    }

    fn comdat(&self, fields: &mut Fields) -> Result<Option<ComdatId>> {
        look_up_optional(&self.tables.comdats, fields.or_zero(), "comdat number")
    }

    pub(super) fn read_comdat(&mut self, mut fields: Fields) -> Result<()> {
        let name = self.name(&mut fields)?.to_vec();
        let selection = decode(ComdatSelection::from_code, fields.next()?, "comdat selection")?;
        self.tables.comdats.push(self.module.comdats.push(Comdat { name, selection }));
        Ok(())
    }

    pub(super) fn read_global(&mut self, code: u32, mut fields: Fields) -> Result<()> {
        let name = self.name(&mut fields)?;
        let value_type = self.ty(&mut fields)?;
        let mut global =
            Global::new(name, TypeId::PTR, value_type, GlobalKind::Variable(Variable::default()));
        let space = match code {
            code::VARIABLE => self.read_variable(&mut global, &mut fields)?,
            code::FUNCTION => self.read_function_header(&mut global, &mut fields)?,
            _ => self.read_indirect_symbol(code, &mut global, &mut fields)?,
        };
        fields.finish()?;
        let is_function = self.module.types.as_function(global.value_type).is_some();
        let fits = match code {
            code::FUNCTION => is_function,
            _ => {
                is_storable(&self.module.types[global.value_type])
                    || (is_function && code != code::VARIABLE)
            }
        };
        if !fits {
            fail!(
                Parse,
                "{} cannot have the type `{}`",
                global.display_name(),
                self.module.types.display(global.value_type)
            );
        }
        let comdat = global.comdat.map(|id| &self.module.comdats[id].name[..]);
        let collector = global.as_function().and_then(|function| function.gc.as_deref());
        let shared_names = [global.section.as_deref(), comdat, collector];
        self.allowance.spend(shared_names.into_iter().flatten().map(<[u8]>::len).sum())?;
        if global.linkage.is_local() {
            (global.visibility, global.dll_storage) = (Visibility::Default, DllStorage::Default);
        }
        global.ty = self.module.pointer_type(global.value_type, address_space(space)?);
        self.add_global(global)
    }

    fn add_global(&mut self, global: Global) -> Result<()> {
        let (ty, intrinsic) = (global.ty, debug::Intrinsic::of(&global));
        let len = global.name().len();
        let id = self.module.add_global(global);
        // One whose name is taken gets a suffix.
        if let (name, [_, ..]) = self.module.globals[id].name().split_at(len) {
            fail!(Parse, "there are two globals named @{}", String::from_utf8_lossy(name));
        }
        self.tables.values.push(Known { value: id.into(), ty });
        if let Some(intrinsic) = intrinsic {
            self.tables.debug_intrinsics.insert(id, intrinsic);
            self.module.remove_global(id);
        }
        limits::check_count(self.module.globals.len(), "globals")
    }

    /// Notes the value number of the next operand of the global that is being read, in the order
    /// of [`Global::operands_mut`], and gives a stand-in for it.
    fn promise_operand(&mut self, number: u64) -> Value {
        let id = GlobalId::new(self.module.globals.len());
        self.tables.global_operands.push((id, number));
        id.into()
    }

    fn optional_operand(&mut self, number: u64) -> Option<Value> {
        number.checked_sub(1).map(|number| self.promise_operand(number))
    }

    /// Gives the address space, as the next two do.
    fn read_variable(&mut self, global: &mut Global, fields: &mut Fields) -> Result<u64> {
        let bits = fields.next()?;
        if bits & variable::EXPLICIT_TYPE == 0 {
            return Err(damaged("a variable does not give its value type"));
        }
        let initializer = self.optional_operand(fields.next()?);
        global.linkage = linkage(fields.next()?)?;
        global.align = decode_align(fields.next()?)?;
        global.section = self.section(fields)?;
        global.visibility = visibility(fields)?;
        global.thread_local = thread_local(fields)?;
        global.unnamed_addr = unnamed_addr(fields)?;
        let externally_initialized = fields.or_zero() != 0;
        global.dll_storage = dll_storage(fields)?;
        global.comdat = self.comdat(fields)?;
        let attributes =
            self.module.attributes.slot(self.attribute_list(fields.or_zero())?, AttrSlot::Function);
        global.dso_local = fields.or_zero() == 1;
        global.partition = self.partition(fields)?;
        let sanitizer = fields.or_zero() as u8;
        let code_model = fields.optional().filter(|&model| model != 0);
        let code_model = code_model
            .map(|model| decode(CodeModel::from_code, model, "code model"))
            .transpose()?;
        let constant = bits & variable::CONSTANT != 0;
        global.kind = GlobalKind::Variable(Variable {
            initializer,
            constant,
            externally_initialized,
            attributes,
            sanitizer,
            code_model,
        });
        Ok(bits >> variable::ADDRESS_SPACE_SHIFT)
    }

    fn read_function_header(&mut self, global: &mut Global, fields: &mut Fields) -> Result<u64> {
        let convention = fields.next()?;
        if convention > call::CONVENTION_MASK {
            return Err(invalid("calling convention", convention));
        }
        let mut function = Function { convention: convention as u16, ..Function::default() };
        if !fields.flag()? {
            function.body = Some(Box::default());
            self.tables.bodies.push_back(GlobalId::new(self.module.globals.len()));
        }
        global.linkage = linkage(fields.next()?)?;
        let params = self
            .module
            .types
            .as_function(global.value_type)
            .map(|ty| ty.params.clone())
            .unwrap_or_default();
        self.allowance.spend(params.len())?;
        function.attributes = self.fit_attributes(self.attribute_list(fields.next()?)?, &params)?;
        global.align = decode_align(fields.next()?)?;
        global.section = self.section(fields)?;
        global.visibility = visibility(fields)?;
        function.gc =
            look_up_optional(&self.tables.gc_names, fields.or_zero(), "collector number")?;
        global.unnamed_addr = unnamed_addr(fields)?;
        let prologue = fields.or_zero();
        global.dll_storage = dll_storage(fields)?;
        global.comdat = self.comdat(fields)?;
        let (prefix, personality) = (fields.or_zero(), fields.or_zero());
        [function.personality, function.prefix, function.prologue] =
            [personality, prefix, prologue].map(|number| self.optional_operand(number));
        global.dso_local = fields.or_zero() == 1;
        let space = fields.optional().unwrap_or(self.layout.program_address_space.into());
        global.partition = self.partition(fields)?;
        function.preferred_align = decode_align(fields.or_zero())?;
        global.kind = GlobalKind::Function(function);
        Ok(space)
    }

    fn read_indirect_symbol(
        &mut self,
        code: u32,
        global: &mut Global,
        fields: &mut Fields,
    ) -> Result<u64> {
        let space = fields.next()?;
        let target = self.promise_operand(fields.next()?);
        global.linkage = linkage(fields.next()?)?;
        global.visibility = visibility(fields)?;
        global.kind = GlobalKind::IFunc { resolver: target };
        if code == code::ALIAS {
            global.kind = GlobalKind::Alias { aliasee: target };
            global.dll_storage = dll_storage(fields)?;
            global.thread_local = thread_local(fields)?;
            global.unnamed_addr = unnamed_addr(fields)?;
        }
        global.dso_local = fields.or_zero() == 1;
        global.partition = self.partition(fields)?;
        Ok(space)
    }

    /// Gives the globals their operands, and checks what could not be checked before.
    pub(super) fn complete_globals(&mut self) -> Result<()> {
        if let Some(&function) = self.tables.bodies.front() {
            fail!(Parse, "the body of {} is missing", self.module.globals[function].display_name());
        }
        for promises in std::mem::take(&mut self.tables.global_operands).chunk_by(|a, b| a.0 == b.0)
        {
            let id = promises[0].0;
            for (position, &(_, number)) in promises.iter().enumerate() {
                let value = self.constant(number)?;
                if let Some(place) = self.module.globals[id].operands_mut().nth(position) {
                    *place = value;
                }
            }
        }
        self.module.constants.ids().try_for_each(|id| check_block_address(&self.module, id))
    }
}

fn check_block_address(module: &Module, id: ConstId) -> Result<()> {
    if let ConstKind::BlockAddress(block) = module.constants[id].kind {
        let function = module.constants.operands(id)[0].as_global();
        let body = function.and_then(|function| module.globals[function].body());
        if body.and_then(|body| body.blocks.get(block)).is_none() {
            return Err(damaged("a `blockaddress` names a block that does not exist"));
        }
    }
    Ok(())
}

/// Zig writes the codes that LLVM had before comdats.
fn linkage(code: u64) -> Result<Linkage> {
    const OLD_CODES: [(u64, Linkage); 4] = [
        (1, Linkage::Weak),
        (4, Linkage::LinkOnce),
        (10, Linkage::WeakOdr),
        (11, Linkage::LinkOnceOdr),
    ];
    let old = || OLD_CODES.iter().find(|old| old.0 == code).map(|old| old.1);
    Linkage::from_code(code).or_else(old).ok_or_else(|| unknown("linkage", code))
}

fn visibility(fields: &mut Fields) -> Result<Visibility> {
    decode(Visibility::from_code, fields.or_zero(), "visibility")
}

fn dll_storage(fields: &mut Fields) -> Result<DllStorage> {
    decode(DllStorage::from_code, fields.or_zero(), "DLL storage class")
}

fn thread_local(fields: &mut Fields) -> Result<ThreadLocal> {
    decode(ThreadLocal::from_code, fields.or_zero(), "thread-local model")
}

fn unnamed_addr(fields: &mut Fields) -> Result<UnnamedAddr> {
    decode(UnnamedAddr::from_code, fields.or_zero(), "`unnamed_addr` kind")
}
