//! NVIDIA's GPUs. Older readers know a kernel's properties only as `!nvvm.annotations`, and newer
//! LLVM states them as attributes.

use crate::error::Result;
use crate::translate::catalog::gpus::{
    BLOCKS_ARE_CLUSTERS, GRID_CONSTANT_ATTRIBUTE, KERNEL_ATTRIBUTES, KERNEL_PROPERTIES,
    PARAMETER_ALIGNMENT_ATTRIBUTE,
};
use crate::translate::catalog::{Architecture, AttrKind, Releases, ids};
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{AttrSlot, Attribute, Flags, GlobalId, MdId, Module, TypeId, mangle};
use crate::translate::rewrite::{Losses, sweep};

pub(crate) const ANNOTATIONS: &[u8] = b"nvvm.annotations";
pub(crate) const GRID_CONSTANT: &[u8] = b"nvvm.grid_constant";

pub(crate) fn annotate(module: &mut Module, target: &Target, losses: &mut Losses) -> Result<()> {
    if target.triple.architecture != Architecture::Nvptx || target.within(GRID_CONSTANT_ATTRIBUTE) {
        return Ok(());
    }
    for id in module.global_ids() {
        if let Err(error) = move_attributes(module, id, target, losses) {
            target.defer(module, id, error)?;
        }
    }
    Ok(())
}

/// libdevice calls an intrinsic that only libNVVM has, and which LLVM 22 reads as an approximate `tanh`.
pub(crate) fn use_portable_tanh(module: &mut Module, target: &Target) -> Result<()> {
    const NAME: &[u8] = b"llvm.nvvm.tanh.approx.f32";
    let Some(own) = module.find_global(NAME) else { return Ok(()) };
    let ty = module.types.function(TypeId::FLOAT, &[TypeId::FLOAT], false);
    let global = &module.globals[own];
    if target.profile().own_name(NAME).is_some() || global.is_vendors || global.value_type != ty {
        return Ok(());
    }
    module.remove_global(own);
    let portable = module.declare_function(&mangle(&module.types, ids::TANH, &[TypeId::FLOAT]), ty);
    sweep(module, target, |b| {
        let inst = b.current();
        if b.body[inst].op.is_call() && b.operand(0) == own.into() {
            b.body.operands_mut(inst)[0] = portable.into();
            b.body[inst].flags |= Flags::AFN;
        }
        Ok(())
    })
}

pub(crate) fn number(module: &mut Module, number: u64) -> MdId {
    let constant = module.int(TypeId::I32, number.into());
    module.metadata.value(constant)
}

pub(crate) fn add_annotation(module: &mut Module, id: GlobalId, key: &str, value: MdId) {
    let parts = [module.metadata.value(id.into()), module.metadata.string(key.as_bytes()), value];
    let node = module.metadata.tuple(parts);
    module.metadata.named_mut(ANNOTATIONS).push(node);
}

/// What the attributes of one function turn into.
struct Annotations<'a> {
    target: &'a Target,
    losses: &'a mut Losses,
    numbers: Vec<(&'static str, u64)>,
    /// Parameters, counted from 1.
    grid_constants: Vec<u64>,
    /// An attribute that decides how the kernel is launched, and the releases that have it.
    lacking: Option<(String, Releases)>,
}

fn move_attributes(
    module: &mut Module,
    id: GlobalId,
    target: &Target,
    losses: &mut Losses,
) -> Result<()> {
    let Module { globals, attributes, .. } = module;
    let Some(function) = globals[id].as_function_mut() else { return Ok(()) };
    let mut made = Annotations {
        target,
        losses,
        numbers: Vec::new(),
        grid_constants: Vec::new(),
        lacking: None,
    };
    function.attributes = attributes.edit_all(function.attributes, |slot, set| {
        set.retain(|attribute| !made.take(slot, attribute));
    });
    if let Some((name, releases)) = made.lacking {
        return Err(target.refusal(&format!("the attribute `\"nvvm.{name}\"`"), releases));
    }
    for (key, value) in made.numbers {
        let value = number(module, value);
        add_annotation(module, id, key, value);
    }
    if !made.grid_constants.is_empty() {
        let positions: Vec<_> = made.grid_constants.iter().map(|&at| number(module, at)).collect();
        let positions = module.metadata.tuple(positions);
        add_annotation(module, id, "grid_constant", positions);
    }
    Ok(())
}

impl Annotations<'_> {
    /// Whether the attribute goes.
    fn take(&mut self, slot: AttrSlot, attribute: &Attribute) -> bool {
        let target = self.target;
        let position = if let AttrSlot::Param(index) = slot { index as u64 + 1 } else { 0 };
        match attribute {
            Attribute::String { key, .. } if key[..] == *GRID_CONSTANT => {
                if target.has(Capability::GridConstant) {
                    self.grid_constants.push(position);
                } else {
                    self.lose("grid_constant");
                }
                true
            }
            Attribute::String { key, value } => match key.strip_prefix(b"nvvm.") {
                Some(name) => self.take_property(&String::from_utf8_lossy(name), value),
                None => false,
            },
            &Attribute::Int(AttrKind::AlignStack, bytes)
                if slot != AttrSlot::Function && !target.within(PARAMETER_ALIGNMENT_ATTRIBUTE) =>
            {
                self.numbers.push(("align", position << u16::BITS | bytes));
                true
            }
            _ => false,
        }
    }

    fn take_property(&mut self, name: &str, value: &[u8]) -> bool {
        let target = self.target;
        if name == "blocksareclusters" {
            self.lacking = Some((name.to_owned(), BLOCKS_ARE_CLUSTERS));
            return true;
        }
        if target.within(KERNEL_ATTRIBUTES) {
            return false;
        }
        let value = String::from_utf8_lossy(value);
        let numbers: Result<Vec<u64>, _> = value.split(',').map(|it| it.trim().parse()).collect();
        let property = KERNEL_PROPERTIES.iter().find(|property| property.attribute == name);
        let (Some(property), Ok(numbers)) = (property, numbers) else {
            self.lose(name);
            return true;
        };
        let own = target.profile().annotations.iter().find(|(attribute, _)| *attribute == name);
        match own {
            Some((_, keys)) => self.numbers.extend(keys.iter().copied().zip(numbers)),
            None if target.within(property.releases) => {
                self.numbers.extend(property.annotations.iter().copied().zip(numbers))
            }
            None if name == "cluster_dim" => {
                self.lacking = Some((name.to_owned(), property.releases))
            }
            None => self.lose(name),
        }
        true
    }

    fn lose(&mut self, name: &str) {
        self.losses.add_named(format!("attribute `\"nvvm.{}\"`", name.escape_debug()), 1);
    }
}
