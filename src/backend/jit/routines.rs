//! Constructors and destructors. Those of IR go into a table of the JIT's own, and an object may
//! have more in the sections that a C runtime reads.

use super::prepare::object_name;
use crate::error::Result;
use crate::ir::{CONSTRUCTORS, DESTRUCTORS};
use crate::{Module, TypeKind, Value};

/// The array that holds them. Each module has its own.
pub(super) const TABLE: &str = "llvm_compat.routines";

const DEFAULT_PRIORITY: i64 = 65535;

#[derive(Clone)]
pub(super) struct Routine {
    pub priority: i64,
    pub is_destructor: bool,
    /// The data that it sets up. It runs only for the module whose definition of that counts.
    pub key: Option<Vec<u8>>,
}

/// What the entries of a section are.
pub(super) struct Section {
    pub routine: Routine,
    pub is_reversed: bool,
}

impl Section {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix('.')?;
        let (family, suffix) = name.split_once('.').unwrap_or((name, ""));
        let number = suffix.parse::<u32>().ok().map(i64::from);
        let priority = match family {
            "preinit_array" => -1,
            "init_array" | "fini_array" => number.unwrap_or(DEFAULT_PRIORITY),
            "ctors" | "dtors" => DEFAULT_PRIORITY - number.unwrap_or(0),
            _ => return None,
        };
        let is_destructor = matches!(family, "fini_array" | "dtors");
        let routine = Routine { priority, is_destructor, key: None };
        Some(Self { routine, is_reversed: matches!(family, "ctors" | "dtors") })
    }
}

/// Moves them into the [table](TABLE), and gives them in its order.
#[track_caller]
pub(super) fn tabulate(module: &Module) -> Result<Vec<Routine>> {
    let mut found: Vec<(Routine, Value<'_>)> = Vec::new();
    for list in [CONSTRUCTORS, DESTRUCTORS] {
        for entry in module.take_list(list) {
            if let [priority, function, ref data @ ..] = entry.elements().unwrap_or_default()[..] {
                let priority = priority.to_u64().map_or(DEFAULT_PRIORITY, |number| number as i64);
                let key = data.first().and_then(|data| data.as_symbol()).map(object_name);
                found.push((
                    Routine { priority, is_destructor: list == DESTRUCTORS, key },
                    function,
                ));
            }
        }
    }
    // rustc, among others, puts function pointers straight into the sections.
    for global in module.globals() {
        let Some(contents) = global.initializer() else { continue };
        let Some(section) = Section::named(&global.section()) else { continue };
        let mut entries = contents.elements().unwrap_or_else(|| vec![contents]);
        entries.retain(|entry| entry.ty().kind() == TypeKind::Pointer);
        if section.is_reversed {
            entries.reverse();
        }
        found.extend(entries.into_iter().map(|function| (section.routine.clone(), function)));
        global.set_section("")?;
    }
    found.retain(|(_, function)| !function.is_zero());
    if !found.is_empty() {
        let addresses = found.iter().map(|(_, function)| function.const_coerce(module.ptr()));
        let addresses = addresses.collect::<Result<Vec<_>>>()?;
        let table = module.ptr().array(addresses.len() as u64)?.const_aggregate(&addresses)?;
        module.add_global(TABLE, table.ty())?.set_initializer(table)?;
    }
    Ok(found.into_iter().map(|(routine, _)| routine).collect())
}

/// The routines of a linked section, each with its address.
///
/// # Safety
/// The section has that name, and so many bytes at `start`.
pub(super) unsafe fn read_section(name: &[u8], start: usize, size: u64) -> Vec<(Routine, usize)> {
    let Some(section) = Section::named(&String::from_utf8_lossy(name)) else { return Vec::new() };
    // SAFETY: as the caller promises.
    let mut addresses = unsafe { read_addresses(start, size as usize / size_of::<usize>()) };
    if section.is_reversed {
        addresses.reverse();
    }
    addresses.into_iter().map(|address| (section.routine.clone(), address)).collect()
}

/// # Safety
/// There are so many at `start`, unless that is 0, as for a section with nothing to link.
pub(super) unsafe fn read_addresses(start: usize, len: usize) -> Vec<usize> {
    let first = std::ptr::with_exposed_provenance::<usize>(start);
    let indices = 0..if start == 0 { 0 } else { len };
    // SAFETY: as the caller promises.
    indices.map(|index| unsafe { first.add(index).read_unaligned() }).collect()
}
