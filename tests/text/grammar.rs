//! The grammar of LLVM 3.2, of which no registry has a build.
//!
//! The check works on tokens: every word must be one that 3.2's lexer has, every intrinsic one of
//! its own, and the constructs whose shape changed later must have the old one.

use std::collections::HashSet;

use crate::readers::Verdict;

const FUNCTION_ATTRIBUTES: &str = "nounwind noreturn readnone readonly uwtable returns_twice \
    inlinehint noinline alwaysinline optsize minsize ssp sspreq noredzone noimplicitfloat naked \
    nonlazybind address_safety alignstack";

const OTHER_WORDS: &str = "signext zeroext inreg sret noalias nocapture byval nest align \
    target datalayout triple module asm sideeffect inteldialect type opaque define declare global \
    constant alias section gc private internal external extern_weak weak weak_odr linkonce \
    linkonce_odr common appending available_externally hidden protected thread_local localdynamic \
    initialexec localexec unnamed_addr addrspace fastcc coldcc ptx_kernel ptx_device \
    void label metadata half float double x86_fp80 fp128 x c true false null undef zeroinitializer \
    blockaddress ret br switch indirectbr invoke resume unreachable to unwind landingpad \
    personality cleanup catch filter add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd \
    fsub fmul fdiv frem nuw nsw exact trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp \
    ptrtoint inttoptr bitcast icmp fcmp eq ne ugt uge ult ule sgt sge slt sle oeq ogt oge olt ole \
    one ord uno ueq une select phi call tail va_arg alloca load store getelementptr inbounds \
    volatile atomic fence cmpxchg atomicrmw xchg nand max min umax umin singlethread \
    extractelement insertelement shufflevector extractvalue insertvalue";

const ORDERINGS: &str = "unordered monotonic acquire release acq_rel seq_cst";

const INTRINSICS: &str = "bswap ctlz ctpop cttz sqrt powi pow sin cos exp exp2 log log2 log10 fabs \
    floor fma fmuladd memcpy memmove memset sadd uadd ssub usub smul umul expect objectsize \
    prefetch nvvm";

/// Those whose names take no type suffix in 3.2.
const EXACT_INTRINSICS: &str = "lifetime.start lifetime.end invariant.start invariant.end \
    stacksave stackrestore va_start va_copy va_end trap debugtrap donothing eh.typeid.for \
    frameaddress returnaddress convert.from.fp16 convert.to.fp16 \
    global_ctors global_dtors used compiler.used";

fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub fn check(text: &str) -> Verdict {
    let lists = [FUNCTION_ATTRIBUTES, OTHER_WORDS, ORDERINGS];
    let words: HashSet<_> = lists.into_iter().flat_map(str::split_ascii_whitespace).collect();
    for line in text.lines() {
        let tokens = tokens(line);
        let unknown = tokens.iter().find(|token| !is_known(token, &words));
        let problem =
            unknown.map(|token| format!("`{token}`")).or_else(|| shape(&tokens).map(String::from));
        if let Some(problem) = problem {
            return Err(format!("LLVM 3.2 has no {problem}: {line:.300}"));
        }
    }
    Ok(())
}

/// A quoted part belongs to the sigil or `c` before it.
fn tokens(line: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "%@!#$._-+".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() && !rest.starts_with(';') {
        let mut end = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        if let Some(quoted) = rest[end..].strip_prefix('"') {
            end += quoted.find('"').expect("a string ends on its line") + 2;
        }
        let (token, after) = rest.split_at(end.max(1));
        // A label is a name.
        if !after.starts_with(':') {
            tokens.push(token);
        }
        rest = after.trim_start_matches([' ', ':']);
    }
    tokens
}

fn is_integer_type(token: &str) -> bool {
    token.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
}

fn is_known(token: &str, words: &HashSet<&str>) -> bool {
    if let Some(name) = token.strip_prefix("@llvm.") {
        let is_overflow = name.contains(".with.overflow.") || !name.contains(".sat");
        return among(EXACT_INTRINSICS, name)
            || among(INTRINSICS, name.split('.').next().unwrap()) && is_overflow;
    }
    let is_keyword =
        token.starts_with(|c: char| c.is_ascii_alphabetic()) && !token.starts_with("c\"");
    let is_newer = token.starts_with(['#', '$']) || token.starts_with("!DI");
    !is_newer && (!is_keyword || is_integer_type(token) || words.contains(token))
}

/// The tokens up to the first comma outside brackets.
fn first_operand<'a>(tokens: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 0;
    let ends = |token: &&str| {
        depth += i32::from(among("( [ { <", token)) - i32::from(among(") ] } >", token));
        depth < 0 || depth == 0 && *token == ","
    };
    &tokens[..tokens.iter().position(ends).unwrap_or(tokens.len())]
}

/// Whether the tokens are a type and then a value, rather than a type alone.
fn has_value(operand: &[&str]) -> bool {
    operand.windows(2).any(|pair| {
        pair[0] == "*"
            && (pair[1].starts_with(['%', '@'])
                || among("null undef bitcast getelementptr inttoptr", pair[1]))
    })
}

/// What is wrong with a line whose words are all known.
fn shape(tokens: &[&str]) -> Option<&'static str> {
    if tokens
        .first()
        .is_some_and(|first| first.starts_with('!') && first[1..].parse::<u32>().is_ok())
    {
        let is_untyped = |pair: &[&str]| pair[1].starts_with('!') && pair[0] != "metadata";
        return tokens.windows(2).any(is_untyped).then_some("metadata without a type");
    }
    if tokens
        .first()
        .is_some_and(|&first| first == "@llvm.global_ctors" || first == "@llvm.global_dtors")
    {
        let entry = &tokens[tokens.iter().position(|&token| token == "{")? + 3..];
        return (entry.get(first_operand(entry).len()) != Some(&"}"))
            .then_some("third field in the list");
    }
    (0..tokens.len()).find_map(|at| shape_at(&tokens[..at], tokens[at], &tokens[at + 1..]))
}

fn shape_at(before: &[&str], token: &str, after: &[&str]) -> Option<&'static str> {
    let skipped = after.iter().take_while(|word| among("atomic volatile inbounds (", word)).count();
    let operand = || first_operand(&after[skipped..]);
    let count = |wanted| before.iter().filter(|&&token| token == wanted).count();
    let is_head = before.first().is_some_and(|&first| first == "define" || first == "declare");
    let is_atomic = after.first() == Some(&"atomic");
    Some(match token {
        "load" | "getelementptr" if !has_value(operand()) => "explicit type here",
        "load" | "store" | "cmpxchg"
            if (is_atomic || token == "cmpxchg") && !is_plain_integer(operand()) =>
        {
            "atomic access to what is not an integer"
        }
        "getelementptr"
            if after.contains(&"<")
                && operand()[0] != "<"
                && has_vector_index(&after[skipped..]) =>
        {
            "vector index on a scalar base"
        }
        "cmpxchg" if after.iter().filter(|word| among(ORDERINGS, word)).count() != 1 => {
            "second ordering"
        }
        "landingpad" if !after.contains(&"personality") => "landing pad without a personality",
        "personality" if is_head => "personality on a function",
        "alias"
            if before
                .last()
                .is_some_and(|word| among("internal private weak weak_odr unnamed_addr", word)) =>
        {
            "such word before `alias`"
        }
        "alias" if first_operand(after).len() < after.len() => "value type on an alias",
        "..." if !is_head && after.first() == Some(&")") && after.get(1) != Some(&"*") => {
            "call through a bare function type"
        }
        "readonly" | "readnone" if count("(") > count(")") => "such attribute on a parameter",
        _ if token.starts_with('"') && !takes_string(before) => "string attribute",
        _ if token.starts_with('!') && is_head => "metadata on a function",
        _ => return None,
    })
}

/// An integer, or a pointer to one.
fn is_plain_integer(operand: &[&str]) -> bool {
    is_integer_type(operand[0]) && operand.get(1..3) != Some(&["*", "*"])
}

fn has_vector_index(mut operands: &[&str]) -> bool {
    while let Some([",", rest @ ..]) = operands.get(first_operand(operands).len()..) {
        if rest[0] == "<" {
            return true;
        }
        operands = rest;
    }
    false
}

fn takes_string(before: &[&str]) -> bool {
    before.first() == Some(&"target")
        || before.contains(&"asm")
        || before.last().is_some_and(|word| among("section gc", word))
}

#[test]
fn the_check_refuses_what_came_later() {
    let later = [
        "%v = load i32, i32* %p",
        "%v = load atomic float* %p seq_cst, align 4",
        "%q = getelementptr inbounds { i8*, i32 }, { i8*, i32 }* %p, i64 1",
        "%q = getelementptr i32* %p, <2 x i64> %i",
        "@p = global i8* getelementptr ([1 x i8], [1 x i8]* @s, i32 0, i32 0)",
        "%r = call i32 (i8*, ...) @printf(i8* %s)",
        "call void @f() #0",
        "declare void @f() \"key\"",
        "declare void @f(i8* readonly)",
        "define void @f() personality i8* null {",
        "%e = landingpad { i8*, i32 }",
        "%r = fadd fast float %a, %b",
        "%o = cmpxchg i32* %p, i32 0, i32 1 seq_cst seq_cst",
        "%o = cmpxchg i8** %p, i8* null, i8* null seq_cst",
        "@a = internal alias i32* @g",
        "@a = alias i32, i32* @g",
        "!0 = !{i32 1}",
        "!0 = metadata !{!\"x\"}",
        "@llvm.global_ctors = appending global [0 x { i32, void ()*, i8* }] zeroinitializer",
        "declare float @llvm.ceil.f32(float)",
        "declare i8 @llvm.uadd.sat.i8(i8, i8)",
        "declare void @llvm.lifetime.start.p0i8(i64, i8*)",
    ];
    for line in later {
        assert!(check(line).is_err(), "{line}");
    }
}
