//! Tests that a stale handle does not compile. Stable rustdoc ignores the error codes, so each case
//! also runs with its last two statements swapped, which shows that nothing else is wrong with it.

macro_rules! program {
    ($header:literal, $make:literal, $first:literal, $second:literal) => {
        concat!(
            "```",
            $header,
            "\n",
            "use llvm_compat::*;\n",
            "let (target, jit, other) = (Target::host()?, Jit::new()?, Module::new(\"other\"));\n",
            "let mut module = Module::new(\"test\");\n",
            "let spare = module.add_global(\"spare\", module.i8())?.id();\n",
            "let f = module.add_function(\"f\", module.fn_type(module.void(), &[])?)?;\n",
            "let b = Builder::at_end(f.add_block(\"entry\"));\n",
            "let end = b.ret_void()?;\n",
            $make,
            "\n",
            $first,
            "\n",
            $second,
            "\n",
            "Ok::<(), Error>(())\n```\n",
        )
    };
}

macro_rules! cases {
    ($($name:ident: $header:literal, $make:literal, $free:literal, $use:literal;)*) => {$(
        #[doc = program!("", $make, $use, $free)]
        #[doc = program!($header, $make, $free, $use)]
        mod $name {}
    )*};
}

cases! {
    value_after_drop: "compile_fail,E0505", "", "drop(module);", "end.name();";
    type_after_drop: "compile_fail,E0505", "let ty = module.i32();", "drop(module);", "ty.bits();";
    value_after_optimising: "compile_fail,E0502",
        "", "module.optimize(&target, OptLevel::O1)?;", "end.name();";
    block_after_passes: "compile_fail,E0502",
        "let block = b.block();", "module.run_passes(&target, \"dce\")?;", "block.name();";
    builder_after_passes: "compile_fail,E0502",
        "", "module.run_passes(&target, \"dce\")?;", "b.is_terminated();";
    metadata_after_linking: "compile_fail,E0502",
        "let node = module.metadata_node(&[])?;", "module.link(&other)?;", "node.elements();";
    global_after_removal: "compile_fail,E0502",
        "let global = module.global(spare)?;", "module.remove_symbol(spare)?;", "global.name();";
    function_after_adding_to_a_jit: "compile_fail,E0505", "", "jit.add(module)?;", "f.name();";
    code_after_removal_from_a_jit: "compile_fail,E0502",
        "let (id, mut jit) = (jit.add(module)?, jit);\n\
         let code = jit.function::<extern \"C\" fn()>(\"f\")?;",
        "jit.remove(id)?;", "unsafe { code.call() };";
}
