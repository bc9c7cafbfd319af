//! Attachments, named lists and module flags: in their right forms, and in forms near those.
//!
//! A form is words: `( … )` is a node and `[ … ]` a distinct one, `4` an `i32` and `4L` an `i64`,
//! `true` and `0.5` are constants, `@` is a symbol, and anything else a string.

use std::str::SplitWhitespace;

use llvm_compat::{FlagBehavior, Metadata, Result, Value};

use super::{Call, control};
use crate::scene::Scene;

pub const CALLS: &[Call] = &[
    loop_hint,
    loop_hint,
    |s| attach(s, load(s)?, OF_ACCESSES),
    |s| attach(s, s.new_call()?, OF_CALLS),
    |s| attach(s, s.dice.pick(&[control::diamond, control::switch])(s)?, OF_BRANCHES),
    |s| attach(s, s.function()?.into(), OF_FUNCTIONS),
    |s| attach(s, s.new_global()?.into(), OF_VARIABLES),
    |s| attach(s, *s.instruction()?, s.dice.pick(&[OF_ACCESSES, OF_CALLS, OF_BRANCHES])),
    flag,
    flag,
    |s| {
        let (name, node) = one_of(s, LISTS)?;
        s.m.add_named_metadata(name, node)
    },
    type_based_aliasing,
];

/// Names with `|` between them, and their form.
type Forms = &'static [(&'static str, &'static str)];

const LOOP_HINTS: Forms = &[
    ("unroll.disable|unroll.enable|unroll.full|unroll.runtime.disable|mustprogress", ""),
    ("unroll_and_jam.enable|licm_versioning.disable|disable_nonforced", ""),
    ("unroll.count|vectorize.width|interleave.count|unroll_and_jam.count|isvectorized", "4"),
    ("peeled.count|pipeline.initiationinterval|estimated_trip_count|align", "2"),
    ("distribute.enable|vectorize.enable|vectorize.predicate.enable", "true"),
    ("vectorize.scalable.enable|pipeline.disable", "true"),
    ("parallel_accesses", "[ ]"),
    ("unroll.followup_all|vectorize.followup_all", "( llvm.loop.unroll.count 2 )"),
];

const OF_ACCESSES: Forms = &[
    ("range", "( 0 8 )"),
    ("nonnull|noundef|invariant.load|invariant.group|nosanitize", "( )"),
    ("align|dereferenceable|dereferenceable_or_null", "( 8L )"),
    ("nontemporal", "( 1 )"),
    ("alias.scope|noalias", "( [ [ ] ] )"),
    ("llvm.access.group|llvm.mem.parallel_loop_access", "( [ ] )"),
    ("tbaa", "( ( int ( root ) 0L ) ( int ( root ) 0L ) 0L )"),
    ("tbaa.struct", "( 0L 4L ( ( int ( root ) 0L ) ( int ( root ) 0L ) 0L ) )"),
    ("annotation", "( note )"),
    ("pcsections", "( section ( 1 ) )"),
    ("mmra", "( prefix suffix )"),
    ("noalias.addrspace", "( 5 6 )"),
];

const OF_CALLS: Forms = &[
    ("prof", "( branch_weights 7 )"),
    ("prof", "( VP 0 100L 1234L 90L )"),
    ("callees", "( @ @ )"),
    ("srcloc", "( 1 )"),
    ("fpmath", "( 0.5 )"),
    ("range", "( 0 8 )"),
    ("heapallocsite|inline_history", "( )"),
    ("callsite", "( 1L )"),
    ("memprof", "( ( ( 1L ) cold ) )"),
    ("callalign", "( 8 )"),
];

const OF_BRANCHES: Forms = &[
    ("prof", "( branch_weights 1 2000 )"),
    ("prof", "( branch_weights 1 2 3 )"),
    ("unpredictable|make.implicit", "( )"),
    ("irr_loop", "( loop_header_weight 100L )"),
];

const OF_FUNCTIONS: Forms = &[
    ("prof", "( function_entry_count 100L )"),
    ("prof", "( synthetic_function_entry_count 100L 7L )"),
    ("callback", "( ( 0L -1L true ) )"),
    ("section_prefix", "( function_section_prefix hot )"),
    ("type", "( 0L name )"),
    ("kcfi_type", "( 1234 )"),
    ("func_sanitize", "( 1 2 )"),
    ("pcsections", "( section ( 1 ) )"),
    ("reqd_work_group_size|work_group_size_hint", "( 1 1 1 )"),
    ("kernel_arg_type|kernel_arg_name|PGOFuncName", "( name )"),
    ("annotation", "( note )"),
    ("unsafe-stack-size", "( unsafe-stack-size 8 )"),
];

const OF_VARIABLES: Forms = &[
    ("associated", "( @ )"),
    ("absolute_symbol", "( 0L 256L )"),
    ("type", "( 0L name )"),
    ("vcall_visibility", "( 1L )"),
    ("exclude", "( )"),
    ("section_prefix", "( section_prefix hot )"),
];

const LISTS: Forms = &[
    ("llvm.ident|llvm.commandline|llvm.dependent-libraries|llvm.printf.fmts", "( text )"),
    ("llvm.linker.options", "( -lm value )"),
    ("nvvm.annotations", "( @ kernel 1 )"),
    ("nvvm.annotations", "( @ maxntidx 32 align 8 )"),
    ("opencl.ocl.version|nvvmir.version", "( 2 0 )"),
    ("llvm.pseudo_probe_desc", "( 1L 2L f )"),
    ("llvm.stats", "( name 1L )"),
    ("llvm.embedded.objects", "( @ section )"),
    ("wasm.custom_sections", "( name contents )"),
    ("llvm.asan.globals", "( @ ( file 1 1 ) name true true )"),
];

const FLAGS: Forms = &[
    ("PIC Level|PIE Level|Code Model|uwtable|frame-pointer|wchar_size|NumRegisterParameters", "2"),
    ("CodeView|CodeViewGHash|DWARF64|RtLibUseGOT|SemanticInterposition|SkipRaxSetup", "1"),
    ("Dwarf Version|min_enum_size|SmallDataLimit|override-stack-alignment|MaxTLSAlign", "4"),
    ("cf-protection-branch|cf-protection-return|cfguard|ehcontguard|kcfi|ms-kernel", "1"),
    ("branch-target-enforcement|sign-return-address|sign-return-address-all", "1"),
    ("sign-return-address-with-bkey|guarded-control-stack|ptrauth-elf-got", "1"),
    ("EnableSplitLTOUnit|ThinLTO|Virtual Function Elim|Cross-DSO CFI|openmp|openmp-device", "1"),
    ("nvvm-reflect-ftz|amdhsa_code_object_version|amdgpu_code_object_version", "400"),
    ("stack-protector-guard-offset|kcfi-offset|Large Data Threshold|eh-asynch", "8"),
    ("Objective-C Image Info Version|Objective-C Garbage Collection|Swift ABI Version", "0"),
    ("Objective-C Image Info Section", "__DATA,__objc_imageinfo"),
    ("stack-protector-guard", "tls"),
    ("stack-protector-guard", "sysreg"),
    ("stack-protector-guard-reg|stack-protector-guard-symbol|MemProfProfileFilename", "fs"),
    ("target-abi", "lp64d"),
    ("wasm-feature-atomics|wasm-feature-simd128", "43"),
    ("riscv-isa", "( rv64i2p1 )"),
    ("SDK Version|darwin.target_variant.SDK Version", "( 11 )"),
    ("darwin.target_variant.triple", "x86_64-apple-ios13-macabi"),
    ("CG Profile", "( ( @ @ 10L ) )"),
    (
        "ProfileSummary|CSProfileSummary",
        "( ( ProfileFormat InstrProf ) ( TotalCount 9L ) ( MaxCount 9L ) ( MaxInternalCount 1L ) \
         ( MaxFunctionCount 9L ) ( NumCounts 3L ) ( NumFunctions 1L ) \
         ( DetailedSummary ( ( 990000 9L 1 ) ( 999999 1L 2 ) ) ) )",
    ),
];

const ODD_FORMS: &[&str] = &["0", "-1", "7L", "true", "0.5", "@", "text", "( )", "( 1 )", "[ ]"];

/// Metadata of a form, or half of the time with one part of it changed, doubled or left out.
pub fn nearly<'m>(s: &Scene<'m>, form: &str) -> Result<Metadata<'m>> {
    let parts = form.split_whitespace().filter(|word| ![")", "]"].contains(word)).count();
    let mut until_change = if s.dice.flip() { s.dice.below(parts) as isize } else { -1 };
    let items = read_items(s, &mut form.split_whitespace(), &mut until_change)?;
    items.first().map_or_else(|| s.m.metadata_node(&[]), |&first| Ok(first))
}

fn read_items<'m>(
    s: &Scene<'m>,
    words: &mut SplitWhitespace<'_>,
    until_change: &mut isize,
) -> Result<Vec<Metadata<'m>>> {
    let mut items = Vec::new();
    while let Some(word) = words.next().filter(|word| ![")", "]"].contains(word)) {
        let changes = *until_change == 0;
        *until_change -= 1;
        let item = match word {
            "(" => s.m.metadata_node(&read_items(s, words, until_change)?)?,
            "[" => s.m.distinct_metadata_node(&read_items(s, words, until_change)?)?,
            _ => match constant(s, word) {
                Some(constant) => s.m.metadata_constant(constant)?,
                None => s.m.metadata_string(word),
            },
        };
        match changes.then(|| s.dice.below(5)) {
            None => items.push(item),
            Some(0) => {}
            Some(1) => items.extend([item, item]),
            _ => items.extend(read_items(
                s,
                &mut s.dice.pick(ODD_FORMS).split_whitespace(),
                &mut -1,
            )?),
        }
    }
    Ok(items)
}

fn constant<'m>(s: &Scene<'m>, word: &str) -> Option<Value<'m>> {
    match word {
        "@" => Some(*s.symbol()),
        "true" => Some(s.m.constant(true)),
        "0.5" => Some(s.m.constant(0.5_f32)),
        _ => match word.strip_suffix('L') {
            Some(long) => Some(s.m.constant(long.parse::<i64>().ok()?)),
            None => Some(s.m.constant(word.parse::<i32>().ok()?)),
        },
    }
}

fn name_and_form(s: &Scene<'_>, forms: Forms) -> (&'static str, &'static str) {
    let (names, form) = s.dice.pick(forms);
    (s.dice.pick(&names.split('|').collect::<Vec<_>>()), form)
}

fn one_of<'m>(s: &Scene<'m>, forms: Forms) -> Result<(&'static str, Metadata<'m>)> {
    let (name, form) = name_and_form(s, forms);
    Ok((name, nearly(s, form)?))
}

fn attach<'m>(s: &Scene<'m>, holder: Value<'m>, forms: Forms) -> Result<()> {
    let (kind, node) = one_of(s, forms)?;
    holder.with_metadata(kind, node).map(drop)
}

fn load<'m>(s: &Scene<'m>) -> Result<Value<'m>> {
    let loaded = s.b.load(s.dice.pick(&[s.m.i32(), s.m.ptr()]), s.memory())?;
    s.keep(loaded)?;
    Ok(loaded)
}

fn loop_hint(s: &Scene<'_>) -> Result<()> {
    let (back, (name, value)) = (control::counted_loop(s)?, name_and_form(s, LOOP_HINTS));
    back.with_metadata("llvm.loop", nearly(s, &format!("[ ( llvm.loop.{name} {value} ) ]"))?)?;
    Ok(())
}

fn flag(s: &Scene<'_>) -> Result<()> {
    use FlagBehavior::{Append, Error, Max, Override, Warning};
    let (name, value) = one_of(s, FLAGS)?;
    s.m.add_flag(s.dice.pick(&[Error, Error, Warning, Override, Append, Max]), name, value)
}

fn type_based_aliasing(s: &Scene<'_>) -> Result<()> {
    let int = s.m.tbaa_root("root").scalar("int");
    let pair = s.m.tbaa_struct("pair", &[(0, int), (s.dice.number().cast_unsigned(), int)])?;
    load(s)?.tbaa(int)?;
    load(s)?.tbaa_field(pair, s.dice.pick(&[0, 4]), int).map(drop)
}
