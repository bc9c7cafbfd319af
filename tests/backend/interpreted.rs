//! Metadata, attributes and operands that LLVM interprets without a check. A bad one is refused at
//! the call, or before passes and code generation if it was parsed.

use llvm_compat::{
    Attribute, Builder, ErrorKind, FlagBehavior, Function, InlineAsm, Jit, Metadata, Module,
    OptLevel, ParseOptions, Pointers, Result, Target, Value,
};

use crate::{modes, parse, refusal};

const X86: &str = "x86_64-unknown-linux-gnu";

/// `f` has a loop, and calls `ext`.
fn looped(of_f: &str, of_ext: &str, of_branch: &str, rest: &str) -> String {
    format!(
        "declare {of_ext} void @ext(i8*, i8*)
         @g = global i32 0
         define void @f(float* %p, i32 %n) {of_f} {{
         entry:
           call void @ext(i8* null, i8* null)
           br label %body
         body:
           %i = phi i32 [0, %entry], [%next, %body]
           %at = getelementptr float, float* %p, i32 %i
           %old = load float, float* %at
           %new = fdiv fast float 3.0, %old
           store float %new, float* %at
           %next = add i32 %i, 1
           %more = icmp slt i32 %next, %n
           br i1 %more, label %body, label %done {of_branch}
         done:
           ret void
         }}
         {rest}"
    )
}

#[derive(Clone, Copy, Debug)]
enum Place {
    LoopHint,
    Function(&'static str),
    Declaration(&'static str),
    Branch(&'static str),
    Flag(&'static str),
    List(&'static str),
}

/// A place, what is right there, and what is wrong.
#[rustfmt::skip]
const METADATA: &[(Place, &str, &[&str])] = &[
    (Place::LoopHint, r#"!{!"llvm.loop.distribute.enable", i1 true}"#, &[
        r#"!{!"llvm.loop.distribute.enable"}"#,
        r#"!{!"llvm.loop.unroll.count", float 2.0}"#,
        r#"!{!"llvm.loop.vectorize.enable", i1 true, i1 true}"#,
        r#"!{!"llvm.loop.align", i32 -1}"#,
        r#"!{!"llvm.loop.parallel_accesses", i32 1}"#,
        r#"!{!"llvm.loop.unroll.followup_all", !{!"llvm.loop.unroll.count"}}"#,
        "!{}",
    ]),
    (Place::LoopHint, r#"!{!"llvm.loop.vectorize.enable"}"#, &[]),
    (Place::LoopHint, r#"!{!"llvm.loop.mine", !{}, !{}}"#, &[]),
    (Place::Function("prof"), r#"!{!"function_entry_count", i64 5}"#, &[
        r#"!{!"function_entry_count", double 0.5}"#,
        r#"!{!"function_entry_count", i64 5, !"import"}"#,
    ]),
    (Place::Function("section_prefix"), r#"!{!"function_section_prefix", !"hot"}"#, &[
        r#"!{!"function_section_prefix", i32 1}"#,
    ]),
    (Place::Function("func_sanitize"), "!{i32 1, i32 2}", &["!{i32 1}"]),
    (Place::Declaration("callback"), "!{!{i64 0, i64 1, i64 -1, i1 false}}", &[
        "!{i64 7, i64 7}",
        "!{!{i64 0}}",
        "!{!{i64 2, i1 false}}",
        "!{!{i64 0, i64 9, i1 false}}",
    ]),
    (Place::Branch("irr_loop"), r#"!{!"loop_header_weight", i64 1}"#, &["!{}", "!{i64 1, i64 1}"]),
    (Place::Flag("CG Profile"), "!{!{void (i8*, i8*)* @ext, void (i8*, i8*)* @ext, i64 1}}", &[
        r#"!"1""#,
        "!{!{}}",
    ]),
    (Place::Flag("Objective-C Image Info Version"), "i32 0", &[r#"!"0""#, "!{}"]),
    (Place::Flag("Objective-C Image Info Section"), r#"!"__DATA,info""#, &["float 0.5"]),
    (Place::Flag("Code Model"), "i32 1", &["i32 9", r#"!"small""#]),
    (Place::Flag("PIC Level"), "i32 2", &["float 2.0"]),
    (Place::Flag("ProfileSummary"), r#"!{!{!"TotalCount", i64 1}}"#, &[r#"!{!{!"TotalCount", !""}}"#]),
    (Place::List("llvm.pseudo_probe_desc"), r#"!{i64 1, i64 2, !"f"}"#, &["!{i64 1, i64 2}"]),
    (Place::List("llvm.linker.options"), r#"!{!"key", !"value"}"#, &["!{i32 1}"]),
];

impl Place {
    fn name(self) -> &'static str {
        match self {
            Self::LoopHint => "llvm.loop",
            Self::Function(name) | Self::Declaration(name) | Self::Branch(name) => name,
            Self::Flag(name) | Self::List(name) => name,
        }
    }

    fn text_with(self, item: &str) -> String {
        let (attached, node) = (format!("!{} !0", self.name()), format!("!0 = {item}"));
        let of_branch = format!(", {attached}");
        match self {
            Self::LoopHint => looped("", "", &of_branch, &format!("!0 = distinct !{{!0, {item}}}")),
            Self::Function(_) => looped(&attached, "", "", &node),
            Self::Declaration(_) => looped("", &attached, "", &node),
            Self::Branch(_) => looped("", "", &of_branch, &node),
            Self::Flag(name) => {
                let flags =
                    format!("!llvm.module.flags = !{{!0}} !0 = !{{i32 1, !{name:?}, {item}}}");
                looped("", "", "", &flags)
            }
            Self::List(name) => looped("", "", "", &format!("!{name} = !{{!0}} {node}")),
        }
    }

    fn add(self, module: &Module) -> Result<()> {
        let item = spare_item(module);
        let [f, ext] = ["f", "ext"].map(|name| module.find_function(name).unwrap());
        let branch = f.blocks().nth(1).unwrap().terminator().unwrap();
        match self {
            Self::LoopHint => {
                branch.with_metadata("llvm.loop", module.distinct_metadata_node(&[item])?).map(drop)
            }
            Self::Function(kind) => f.with_metadata(kind, item).map(drop),
            Self::Declaration(kind) => ext.with_metadata(kind, item).map(drop),
            Self::Branch(kind) => branch.with_metadata(kind, item).map(drop),
            Self::Flag(name) => module.add_flag(FlagBehavior::Error, name, item),
            Self::List(name) => module.add_named_metadata(name, item),
        }
    }
}

/// The loop, and metadata that stands where LLVM does not look.
fn with_spare(item: &str, pointers: Pointers) -> Module {
    parse(looped("", "", "", &format!("!spare = !{{!0}} !0 = !{{{item}}}")), pointers)
}

fn spare_item(module: &Module) -> Metadata<'_> {
    module.named_metadata("spare")[0].elements().unwrap()[0].unwrap()
}

/// Either the host's verifier refuses it, or everything that would interpret it does.
#[track_caller]
fn assert_parsed_is_refused(text: &str, pointers: Pointers, mention: &str) -> Result<()> {
    let mut module = match Module::parse_with(text, &ParseOptions::new().pointers(pointers)) {
        Ok(module) => module,
        Err(error) => {
            assert!(error.message().contains("is not valid"), "{error}");
            return Ok(());
        }
    };
    let (target, kind) = (Target::new(X86)?, ErrorKind::InvalidArgument);
    refusal(module.optimize(&target, OptLevel::O2), kind, &[mention]);
    refusal(module.emit_object(&target), kind, &[mention]);
    Ok(())
}

#[test]
fn malformed_metadata_is_refused() -> Result<()> {
    for pointers in modes() {
        for &(place, _, wrongs) in METADATA {
            for wrong in wrongs {
                println!("{place:?}: {wrong}");
                let module = with_spare(wrong, pointers);
                let before = module.to_string();
                refusal(place.add(&module), ErrorKind::InvalidArgument, &[place.name()]);
                assert_eq!(module.to_string(), before);
                assert_parsed_is_refused(&place.text_with(wrong), pointers, place.name())?;
            }
        }
    }
    Ok(())
}

#[test]
fn well_formed_metadata_is_compiled() -> Result<()> {
    let target = Target::new(X86)?;
    for pointers in modes() {
        for &(place, right, _) in METADATA {
            println!("{place:?}: {right}");
            let mut module = with_spare(right, pointers);
            place.add(&module)?;
            module.optimize(&target, OptLevel::O1)?;
            assert!(module.emit_assembly(&target)?.contains("f:"));
        }
    }
    Ok(())
}

/// Hosts from 21 on would crash as they copy the module.
#[test]
fn the_properties_of_a_kernel_need_a_function() -> Result<()> {
    let list = Place::List("nvvm.annotations");
    for pointers in modes() {
        list.add(&with_spare(r#"!{i32* @g, !"texture", i32 1}"#, pointers))?;
        list.add(&with_spare(r#"!{void (i8*, i8*)* @ext, !"align", i32 65544}"#, pointers))?;
        for wrong in [
            r#"!{i32* @g, !"maxntidx", i32 32}"#,
            r#"!{void (i8*, i8*)* @ext, !"maxnreg", !{}}"#,
            r#"!{void (i8*, i8*)* @ext, !"align", i32 3}"#,
            r#"!{void (i8*, i8*)* @ext, !"grid_constant", !{i32 3}}"#,
        ] {
            let added = list.add(&with_spare(wrong, pointers));
            refusal(added, ErrorKind::InvalidArgument, &["nvvm.annotations"]);
        }
    }
    Ok(())
}

#[test]
fn a_string_attribute_needs_a_value_that_llvm_understands() -> Result<()> {
    let target = Target::new(X86)?;
    for pointers in modes() {
        let module = parse(looped("", "", "", ""), pointers);
        let attributes = module.find_function("f").unwrap().attributes();
        for (key, right, wrong) in [
            ("reciprocal-estimates", "divf:2,!sqrtd", "divf:x"),
            ("reciprocal-estimates", "all", "divf,"),
            ("frame-pointer", "non-leaf", "some"),
            ("zero-call-used-regs", "used-gpr", "x"),
            ("sign-return-address", "none", "yes"),
            ("patchable-function-entry", "5", "4000000000"),
            ("instrument-function-entry-inlined", "mcount", "mine"),
        ] {
            attributes.add(Attribute::String(key, right))?;
            let added = attributes.add(Attribute::String(key, wrong));
            refusal(added, ErrorKind::InvalidArgument, &[key, wrong]);
            assert_eq!(attributes.string(key).as_deref(), Some(right));
            let text = looped(&format!("{key:?}={wrong:?}"), "", "", "");
            assert_parsed_is_refused(&text, pointers, key)?;
        }
        attributes.add(Attribute::String("mine", "divf:x"))?;
        assert!(module.emit_assembly(&target)?.contains("__patchable_function_entries"));
    }
    Ok(())
}

/// `i64 f(i64)`, with an empty block.
fn start(module: &Module) -> Result<(Function<'_>, Builder<'_>, Value<'_>)> {
    let f = module.add_function("f", module.fn_type(module.i64(), &[module.i64()])?)?;
    Ok((f, Builder::at_end(f.add_block("entry")), f.param(0)?))
}

#[test]
fn a_register_is_named_by_a_node() -> Result<()> {
    for pointers in modes() {
        let m = Module::with_pointers("registers", pointers)?;
        let (_, b, _) = start(&m)?;
        let read = |name, register| b.intrinsic_with_metadata(name, m.i64(), &[], &[register]);
        let (bare, number) = (m.metadata_string("rsp"), m.metadata_constant(m.constant(4))?);
        for wrong in [bare, number, m.metadata_node(&[])?, m.metadata_node(&[number])?] {
            for name in ["llvm.read_register", "llvm.read_volatile_register"] {
                refusal(read(name, wrong), ErrorKind::InvalidArgument, &["name of a register"]);
            }
        }
        b.ret(read("llvm.read_register", m.metadata_node(&[bare])?)?)?;
        assert!(m.emit_assembly(&Target::new(X86)?)?.contains("%rsp, %rax"));
        let text = r#"declare i64 @llvm.read_register.i64(metadata)
            define i64 @f() { %x = call i64 @llvm.read_register.i64(metadata !"rsp") ret i64 %x }"#;
        assert_parsed_is_refused(text, pointers, "name of a register")?;
    }
    Ok(())
}

#[test]
fn an_intrinsic_refuses_what_only_its_table_allows() -> Result<()> {
    for pointers in modes() {
        let m = Module::with_pointers("intrinsics", pointers)?;
        let (_, b, x) = start(&m)?;
        let (ints, floats) = (m.i32().vector(2)?.zero()?, m.f32().vector(2)?.zero()?);
        let (mask, len, null) = (m.i1().vector(2)?.zero()?, m.constant(2), m.ptr().zero()?);
        for (name, result, args, mention) in [
            ("llvm.vp.fmul", ints.ty(), &[ints, ints, mask, len][..], "floats"),
            ("llvm.vp.add", floats.ty(), &[floats, floats, mask, len], "integers"),
            ("llvm.load.relative", m.ptr(), &[null, ints], "no vector"),
            ("llvm.fptosi.sat", m.i32(), &[floats], "same lanes"),
            ("llvm.get.active.lane.mask", ints.ty(), &[x, x], "`i1`"),
        ] {
            refusal(b.intrinsic(name, result, args), ErrorKind::TypeMismatch, &[name, mention]);
        }
        b.intrinsic("llvm.vp.fmul", floats.ty(), &[floats, floats, mask, len])?;
        b.intrinsic("llvm.fptosi.sat", ints.ty(), &[floats])?;
        let label = [m.metadata_node(&[])?];
        let call = b.intrinsic_with_metadata("llvm.dbg.label", m.void(), &[], &label);
        refusal(call, ErrorKind::InvalidArgument, &["debug info"]);
    }
    Ok(())
}

#[test]
fn an_inline_copy_has_a_length_that_can_be_written_out() -> Result<()> {
    for pointers in modes() {
        let m = Module::with_pointers("copies", pointers)?;
        let (_, b, _) = start(&m)?;
        let at = m.ptr().zero()?;
        let copy = |len: u64| {
            b.intrinsic(
                "llvm.memcpy.inline",
                m.void(),
                &[at, at, m.constant(len), m.constant(false)],
            )
        };
        refusal(copy(1 << 31), ErrorKind::LimitExceeded, &["2147483648"]);
        assert!(copy(4096)?.to_string().contains("i64 4096"));
    }
    Ok(())
}

#[test]
fn an_access_tag_has_two_types_and_an_offset() -> Result<()> {
    for pointers in modes() {
        for wrong in ["!{}", r#"!{!"int", !{}}"#, "!{!{}, !{}}"] {
            let module = with_spare(wrong, pointers);
            let added = Place::Branch("tbaa").add(&module);
            refusal(added, ErrorKind::InvalidArgument, &["`tbaa`", "offset"]);
        }
    }
    Ok(())
}

#[test]
fn a_flag_is_read_into_a_byte_or_more() -> Result<()> {
    for pointers in modes() {
        let m = Module::with_pointers("flags", pointers)?;
        let (_, b, x) = start(&m)?;
        let test = InlineAsm::new("test $1, $1", "={@ccz},r");
        for wrong in [m.i1(), m.int(7)?, m.f32(), m.i8().vector(2)?] {
            refusal(b.inline_asm(test, wrong, &[x]), ErrorKind::InvalidArgument, &["{@ccz}"]);
        }
        let nothing = m.i32().array(0)?.zero()?;
        refusal(b.inline_asm(test, m.i8(), &[nothing]), ErrorKind::InvalidArgument, &["[0 x i32]"]);
        b.ret(b.zext(b.inline_asm(test, m.i8(), &[x])?, m.i64())?)?;
        assert!(m.emit_assembly(&Target::new(X86)?)?.contains("sete"));
    }
    Ok(())
}

#[test]
fn a_naked_function_cannot_use_a_parameter() -> Result<()> {
    for pointers in modes() {
        let module = Module::with_pointers("naked", pointers)?;
        let (f, b, x) = start(&module)?;
        f.attributes().add(Attribute::Naked)?;
        let ret = b.ret(x)?;
        // Newer verifiers know the rule too.
        let late = module.emit_object(&Target::new(X86)?);
        assert!(late.unwrap_err().message().to_lowercase().contains("naked"));
        f.attributes().remove(Attribute::Naked);
        let added = f.attributes().add(Attribute::Naked);
        refusal(added, ErrorKind::InvalidArgument, &["`f` uses parameter 0"]);
        ret.as_instruction().unwrap().erase()?;
        f.attributes().add(Attribute::Naked)?;
        Builder::at_end(f.entry().unwrap()).unreachable()?;
        Jit::new()?.add(module)?;
        assert_parsed_is_refused(&looped("naked", "", "", ""), pointers, "Naked")?;
    }
    Ok(())
}
