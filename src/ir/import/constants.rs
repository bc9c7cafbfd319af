//! Importing constants. They can nest very deeply, so nothing here recurses.

use std::collections::{HashMap, HashSet};

use super::symbols;
use super::types::{Made, Types};
use crate::error::{Result, fail};
use crate::ir::constants::read::Expression;
use crate::ir::types::Scalar;
use crate::ir::{Global, Linkage, Symbol, Type, Value};
use crate::sys::{self, LLVMValueRef};

/// How a constant is made again.
enum Recipe<'s> {
    Zero,
    Undef,
    Poison,
    /// A number, or a vector with one in every lane.
    Number(Vec<u64>),
    Data,
    Aggregate,
    Gep {
        stepped: Type<'s>,
        in_bounds: bool,
    },
    Cast(u32),
    Declaration(Symbol<'s>),
    Copy(Global<'s>),
}

/// The constants that one import needs.
pub(super) struct Constants<'s> {
    root: Value<'s>,
    /// Each after its operands, which for a copied variable do not include its initialiser.
    ordered: Vec<(Value<'s>, Recipe<'s>, Vec<Value<'s>>)>,
}

impl<'s> Constants<'s> {
    #[track_caller]
    pub fn gather(root: Value<'s>, types: &mut Types<'s, '_>) -> Result<Self> {
        let (mut ordered, mut seen) = (Vec::new(), HashSet::new());
        let (mut pending, mut initializers) = (vec![(root, None)], Vec::new());
        while let Some((constant, parts)) = pending.pop().or_else(|| initializers.pop()) {
            if let Some((recipe, operands)) = parts {
                ordered.push((constant, recipe, operands));
                continue;
            }
            if !seen.insert(constant.raw()) {
                continue;
            }
            let (recipe, operands) = take_apart(constant)?;
            types.add(constant.ty())?;
            match recipe {
                Recipe::Gep { stepped, .. } => types.add(stepped)?,
                Recipe::Declaration(symbol) => symbols::gather(symbol, types)?,
                Recipe::Copy(global) => {
                    types.add(global.value_type())?;
                    initializers.extend(global.initializer().map(|contents| (contents, None)));
                }
                _ => {}
            }
            pending.push((constant, Some((recipe, operands.clone()))));
            pending.extend(operands.into_iter().rev().map(|operand| (operand, None)));
        }
        types.add(root.ty())?;
        Ok(Self { root, ordered })
    }

    #[track_caller]
    pub fn make<'m>(self, types: &Made<'m>) -> Result<Value<'m>> {
        let module = types.module;
        let mut made = HashMap::<LLVMValueRef, Value<'m>>::new();
        // A copy takes any free name, so it must not come before a declaration that needs that one.
        for (_, recipe, _) in &self.ordered {
            if let Recipe::Declaration(symbol) = recipe {
                symbols::declare(*symbol, types)?;
            }
        }
        for (constant, recipe, operands) in &self.ordered {
            let ty = types.of(constant.ty());
            let operands: Vec<_> = operands.iter().map(|operand| made[&operand.raw()]).collect();
            let own = match *recipe {
                Recipe::Zero if ty.is_token() => module.token_none(),
                Recipe::Zero => ty.zero()?,
                Recipe::Undef => ty.undef()?,
                Recipe::Poison => ty.poison()?,
                Recipe::Number(ref words) => ty.const_bits(words)?,
                Recipe::Data => {
                    let element = ty.element().unwrap_or(ty);
                    // SAFETY: it is a live array of data, with elements of such a type.
                    Value::new(
                        unsafe { sys::lc_constant_copy_data(constant.raw(), element.raw()) },
                        ty,
                    )
                }
                Recipe::Aggregate => ty.const_aggregate(&operands)?,
                Recipe::Gep { stepped, in_bounds } => {
                    let base = operands[0].constant_as(operands[0].ty().shape())?;
                    module.constant_gep(types.of(stepped), base, &operands[1..], in_bounds)?
                }
                Recipe::Cast(sys::LC_CAST_BITCAST) => operands[0],
                Recipe::Cast(cast) => {
                    module.add_stack_need(sys::stack::STACK_FOR_CONSTANT);
                    // SAFETY: the other module has this cast between such types.
                    Value::new(
                        unsafe { sys::lc_constant_cast(cast, operands[0].raw(), ty.raw()) },
                        ty,
                    )
                }
                Recipe::Declaration(symbol) => *symbols::declare(symbol, types)?,
                Recipe::Copy(global) => *start_copy(global, types),
            };
            made.insert(constant.raw(), own);
        }
        for (constant, recipe, _) in &self.ordered {
            if let Recipe::Copy(global) = recipe
                && let Some(contents) = global.initializer()
            {
                Global::try_from(made[&constant.raw()])?.set_initializer(made[&contents.raw()])?;
            }
        }
        made[&self.root.raw()].constant_as(types.of(self.root.ty()))
    }
}

fn start_copy<'m>(global: Global<'_>, types: &Made<'m>) -> Symbol<'m> {
    let name = types.module.fresh_name(&global.name());
    let own = symbols::declare_variable(*global, name.as_bytes(), types.of(global.value_type()));
    own.set(sys::LC_SYMBOL_LINKAGE, Linkage::Private.code());
    own.set_unnamed_address(true);
    // SAFETY: it is a live variable.
    unsafe { sys::lc_symbol_set_section(own.raw(), sys::lend(&global.section())) };
    own
}

fn is_copied(global: &Global<'_>) -> bool {
    global.linkage().is_local()
        && global.is_read_only()
        && global.has_unnamed_address()
        && !global.is_declaration()
        && !global.is_externally_initialized()
}

#[track_caller]
fn take_apart(constant: Value<'_>) -> Result<(Recipe<'_>, Vec<Value<'_>>)> {
    let (module, ty) = (constant.module(), constant.ty());
    let alone = |recipe| Ok((recipe, Vec::new()));
    if let Some(symbol) = constant.as_symbol().filter(|symbol| symbol.raw() == constant.raw()) {
        let copied = symbol.as_global().filter(is_copied);
        return alone(copied.map_or(Recipe::Declaration(symbol), Recipe::Copy));
    }
    if constant.is_zero() {
        return alone(Recipe::Zero);
    }
    if constant.is_undefined() && ty.is_sized() {
        return alone(if constant.is_poison() { Recipe::Poison } else { Recipe::Undef });
    }
    // SAFETY: it is a live constant vector.
    let splat = ty.is_scalable().then(|| unsafe { sys::lc_constant_splat(constant.raw()) });
    let lane = splat.and_then(sys::non_null).map_or(constant, |raw| module.value_from(raw));
    if let Some(words) = lane.to_words() {
        return alone(Recipe::Number(words));
    }
    let taken = match constant.expression() {
        Some(Expression::Data) => Some((Recipe::Data, Vec::new())),
        Some(Expression::Gep { stepped, in_bounds }) => {
            let operands = constant.expression_operands();
            let is_plain = ty.lanes().is_none()
                && stepped.is_sized()
                && operands[1..].iter().all(|index| index.to_bits().is_some());
            is_plain.then_some((Recipe::Gep { stepped, in_bounds }, operands))
        }
        Some(Expression::Cast(sys::LC_CAST_BITCAST)) if ty.scalar() != Scalar::Pointer => None,
        Some(Expression::Cast(cast)) => Some((Recipe::Cast(cast), constant.expression_operands())),
        None => constant.elements().map(|members| (Recipe::Aggregate, members)),
    };
    match taken {
        Some(taken) => Ok(taken),
        None => fail!(
            Unsupported,
            "{} cannot be imported: it is more than numbers, symbols, GEPs and pointer casts",
            constant.describe()
        ),
    }
}
