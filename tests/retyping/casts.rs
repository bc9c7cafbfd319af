//! Real programs come out with about the casts and the signatures that a typed compiler writes.
//! `--nocapture` shows the counts.

use std::collections::HashMap;
use std::fs;

use crate::corpus::{CLANG_22_O0, CLANG_22_O2, Producer, Source};
use crate::count::Casts;
use crate::readers::Subject;
use crate::support::{succeed, tool};
use crate::{assert_has, typed_text};

/// The pointer types among the result and parameters of each defined function, by their places.
fn signature_pointers(text: &str) -> HashMap<(&str, usize), &str> {
    let mut pointers = HashMap::new();
    for (head, rest) in
        text.lines().filter_map(|line| line.strip_prefix("define ")?.split_once(" @"))
    {
        let (name, params) = rest.split_once('(').unwrap();
        let mut depth = 0;
        let params = params.split(|symbol| {
            depth += i32::from("({".contains(symbol)) - i32::from(")}".contains(symbol));
            symbol == ',' && depth == 0
        });
        // Keywords come before a result's type, whose last word must do.
        for (place, part) in head.rsplit(' ').take(1).chain(params).enumerate() {
            pointers.extend(part.rfind('*').map(|star| ((name, place), part[..=star].trim())));
        }
    }
    pointers
}

#[test]
fn real_programs_read_like_those_of_clang_14() {
    for source in [Source::Sqlite, Source::Lua] {
        let typed = source.by(Producer { compiler: "clang-14", options: &["-O0"] }).bitcode();
        let theirs = Subject::new(14, &typed).disassemble().unwrap();
        let ours = typed_text(&source.by(CLANG_22_O0).bitcode());
        let (our_casts, their_casts) = (Casts::of(&ours), Casts::of(&theirs));
        let (found, stated) = (signature_pointers(&ours), signature_pointers(&theirs));
        let same = stated.iter().filter(|&(place, ty)| found.get(place) == Some(ty)).count();
        let all = stated.len();
        println!("{source:?} at -O0: {our_casts}; clang 14 writes {their_casts}");
        println!("{source:?} at -O0: {same} of {all} pointers in signatures are as in clang 14");
        assert!(our_casts.total() <= their_casts.total() && same * 100 >= all * 90);
    }
}

#[test]
fn optimised_programs_have_few_casts() {
    for (source, limit) in [(Source::Sqlite, 23_000), (Source::Lua, 9_500)] {
        let ours = Casts::of(&typed_text(&source.by(CLANG_22_O2).bitcode()));
        println!("{source:?} at -O2: {ours}");
        assert!(ours.total() <= limit);
    }
}

#[test]
fn a_linked_list_has_pointers_to_its_nodes() {
    let source = tempfile::NamedTempFile::new().unwrap();
    let program = "
        void *malloc(unsigned long);
        struct node { struct node *next; int value; };
        struct node *push(struct node *rest, int value) {
            struct node *first = malloc(sizeof *first);
            first->next = rest;
            first->value = value;
            return first;
        }
        void append(struct node **list, struct node *last) {
            while (*list) list = &(*list)->next;
            *list = last;
        }
        int sum(struct node *list) {
            return list ? list->value + sum(list->next) : 0;
        }";
    fs::write(&source, program).unwrap();
    let mut clang = tool("clang-22", "clang");
    clang.args(["-xc", "-O0", "-c", "-emit-llvm", "-fno-discard-value-names", "-o", "-"]);
    let text = typed_text(&succeed(clang.arg(source.path())).stdout);
    assert_has(
        &text,
        &[
            "%struct.node = type { %struct.node*, i32 }",
            "%struct.node* @push(%struct.node* noundef %rest, i32 noundef %value)",
            "@append(%struct.node** noundef %list, %struct.node* noundef %last)",
            "@sum(%struct.node* noundef %list)",
        ],
    );
    assert_eq!(Casts::of(&text).bitcasts, 1, "only `malloc` needs a cast:\n{text}");
}
