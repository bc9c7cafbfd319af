//! Merging module flags.

use llvm_compat::{ErrorKind, FlagBehavior, Module, Pointers, Result};

use super::pairs;
use crate::{parse, refusal};

fn flagged(pointers: Pointers, behavior: FlagBehavior, name: &str, value: i32) -> Result<Module> {
    let module = Module::with_pointers("flagged", pointers)?;
    module.add_flag(behavior, name, module.metadata_constant(module.constant(value))?)?;
    Ok(module)
}

fn number(module: &Module, name: &str) -> Option<u64> {
    module.flag(name)?.as_constant()?.to_u64()
}

/// LLVM's readers rewrite the first four.
const NAMES: [&str; 6] = [
    "PIC Level",
    "PIE Level",
    "branch-target-enforcement",
    "sign-return-address",
    "uwtable",
    "mine",
];

#[test]
fn equal_flags_link_however_the_module_came_about() -> Result<()> {
    use FlagBehavior::{Error, Max, Override, Warning};
    for (own, their) in pairs() {
        for behavior in [Error, Warning, Override, Max] {
            for name in NAMES {
                let mut module = flagged(own, behavior, name, 1)?;
                let (before, other) = (module.to_string(), flagged(their, behavior, name, 1)?);
                assert_eq!(module.try_clone()?.to_string(), before);
                module.link(&other)?;
                module.link(&other.try_clone()?)?;
                assert_eq!(module.to_string(), before);
                if name.ends_with("Level") {
                    let mut parsed = parse(other.to_bitcode()?, their);
                    module.link(&parsed)?;
                    parsed.link(&module)?;
                    assert_eq!([&module, &parsed].map(|it| number(it, name)), [Some(1); 2]);
                }
                assert_eq!(module.take_diagnostics(), []);
            }
        }
    }
    Ok(())
}

#[test]
fn unequal_flags_merge_as_they_were_told_to() -> Result<()> {
    use FlagBehavior::{Error, Max, Override, Warning};
    let rows = [
        (Max, Max, Some(2)),
        (Warning, Warning, Some(1)),
        (Warning, Max, Some(2)),
        (Override, Max, Some(1)),
        (Error, Override, Some(2)),
        (Error, Error, None),
        (Error, Max, None),
        (Override, Override, None),
    ];
    for (own, their) in pairs() {
        for name in ["PIC Level", "mine"] {
            for (first, second, merged) in rows {
                let mut module = flagged(own, first, name, 1)?;
                let outcome = module.link(&flagged(their, second, name, 2)?);
                match merged {
                    Some(_) => outcome?,
                    None => drop(refusal(outcome, ErrorKind::InvalidArgument, &[name])),
                }
                assert_eq!(number(&module, name), merged.or(Some(1)), "{first:?}, {second:?}");
                let warnings = module.take_diagnostics();
                assert_eq!(warnings.len(), usize::from(first == Warning));
                assert!(warnings.iter().all(|warning| warning.message().contains(name)));
            }
        }
    }
    Ok(())
}

#[test]
fn lists_are_joined_and_name_the_linked_symbols() -> Result<()> {
    let part = |name: &str| {
        format!(
            r#"define void @{name}() {{ ret void }}
            !llvm.module.flags = !{{!0, !1}}
            !0 = !{{i32 5, !"all", !{{!"x", void ()* @{name}}}}}
            !1 = !{{i32 6, !"once", !{{!"x", !"{name}"}}}}"#
        )
    };
    for (own, their) in pairs() {
        let mut module = parse(part("a"), own);
        module.link(&parse(part("b"), their))?;
        let list = |name| {
            let elements = module.flag(name).unwrap().elements().unwrap().into_iter().flatten();
            let texts =
                elements.map(|it| it.as_string().or_else(|| Some(it.as_constant()?.name())));
            texts.flatten().collect::<Vec<_>>().join(" ")
        };
        assert_eq!([list("all"), list("once")], ["x a x b", "x a b"]);
        module.verify()?;
    }
    Ok(())
}

#[test]
fn the_smaller_value_wins_and_a_missing_one_is_zero() -> Result<()> {
    let part = |name: &str, value: u32| {
        format!("!llvm.module.flags = !{{!0}} !0 = !{{i32 8, !\"{name}\", i32 {value}}}")
    };
    // LLVM 14 has no such behaviour.
    let has_it = llvm_compat::version().major() > 14;
    for (own, their) in pairs().filter(|_| has_it) {
        let mut module = parse(part("least", 3), own);
        for (other, least) in [(part("least", 5), 3), (part("least", 2), 2), (part("other", 1), 0)]
        {
            module.link(&parse(other, their))?;
            assert_eq!(number(&module, "least"), Some(least));
        }
        assert_eq!(number(&module, "other"), Some(0));
    }
    Ok(())
}
