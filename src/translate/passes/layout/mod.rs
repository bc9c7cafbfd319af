//! The data layout. `llc` replaces a module's layout with that of its own back end, so the module
//! gets that layout here, and whatever it would move is kept where it was.

mod arguments;
mod repair;
mod substitutes;

use self::arguments::Passing;
use self::repair::Repair;
use self::substitutes::Substitutes;
use crate::error::Result;
use crate::translate::catalog::{Triple, data_layouts};
use crate::translate::dialect::Target;
use crate::translate::model::{DataLayout, Module};

/// Gives the target its layout, and gives back the layout that the module had.
pub(crate) fn lower(module: &mut Module, target: &mut Target) -> Result<DataLayout> {
    let dialect = target.dialect;
    let triple = Triple::new(&module.triple);
    let (before, mut after) = if module.data_layout.is_empty() {
        // It stays unstated, and means whatever each release's back end says.
        [module.source(), dialect.release()]
            .map(|release| data_layouts::implied(&triple, release))
            .into()
    } else {
        (
            module.data_layout.clone(),
            data_layouts::for_release(&module.data_layout, &triple, dialect.release()),
        )
    };
    let demanded = dialect.profile().data_layout;
    if let Some(demanded) = demanded {
        after = demanded.to_owned();
    }
    let source_layout = DataLayout::parse(&before)?.in_release(target.source);
    target.triple = triple;
    target.layout = DataLayout::parse(&after)?.in_release(dialect.release());

    keep_in_place(module, target, &source_layout)?;
    if demanded.is_some() || !module.data_layout.is_empty() {
        module.data_layout = after;
    }
    Ok(source_layout)
}

fn keep_in_place(module: &mut Module, target: &Target, source_layout: &DataLayout) -> Result<()> {
    let substitutes = Substitutes::new(module, source_layout, &target.layout);
    let mut repair = match substitutes.is_empty() {
        true => None,
        false => Some(Repair::start(module, target, &substitutes)?),
    };
    let changing = repair.as_ref().map(|repair| repair.find_changing(module)).unwrap_or_default();
    let passing = Passing::new(module, target, source_layout);
    for id in module.global_ids() {
        let mut outcome = Ok(());
        if let Some(repair) = repair.as_mut().filter(|_| changing.get(id) != Some(&false)) {
            outcome =
                module.with_body(id, |module, body| repair.body(module, body)).unwrap_or(Ok(()));
        }
        if let Some(passing) = &passing {
            outcome = outcome.and_then(|()| passing.function(module, id));
        }
        if let Err(error) = outcome {
            target.defer(module, id, error)?;
        }
    }
    Ok(())
}
