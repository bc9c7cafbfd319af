//! Patterns for the large families of names that targets have, such as `{add,mul}.{rn,rz}.f`.

/// Whether `name` fits one of the words of `patterns`, which have braces as in a shell and may
/// end with `*`.
pub(crate) fn is_among(patterns: &str, name: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| fits(pattern, name))
}

fn fits(pattern: &str, name: &str) -> bool {
    let is_same = |&(own, other): &(u8, u8)| own == other && !matches!(own, b'{' | b'*');
    let same = pattern.bytes().zip(name.bytes()).take_while(is_same).count();
    let (rest, name) = match pattern.as_bytes()[same..] {
        [] => return same == name.len(),
        [b'*'] => return true,
        [b'{', ..] => (&pattern[same + 1..], &name[same..]),
        _ => return false,
    };
    let (choices, end) = rest.split_once('}').unwrap_or((rest, ""));
    choices.split(',').filter_map(|choice| name.strip_prefix(choice)).any(|name| fits(end, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_must_fit_a_pattern_to_its_end() {
        let known =
            |name| is_among("{add,mul}.rn.{f,ftz.f} f2i.rz{,.ftz} ldg.global.* barrier0", name);
        assert!(known("add.rn.ftz.f") && known("f2i.rz") && known("f2i.rz.ftz"));
        assert!(known("ldg.global.i.i32.p1"));
        assert!(!known("add.rn.sat.f") && !known("barrier0.xor") && !known("barrier"));
    }
}
