//! `llvm-compat info`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use llvm_compat::translate::{self, Dialect, FileInfo, Format, MemberInfo};
use serde_json::{Map, Value, json};

use crate::archives::{self, Opened};
use crate::arguments::Info;
use crate::failure::Result;
use crate::input::Input;
use crate::{host, output};

/// In the order of printing, under their JSON keys.
type Facts = Vec<(&'static str, Value)>;

pub fn info(arguments: &Info) -> Result<()> {
    let facts = match &arguments.file {
        Some(path) => match Opened::open(path, arguments.thin_root.as_deref())? {
            Opened::Archive(archive) => {
                let members = archive.inspect()?;
                if !arguments.json {
                    return output::print(archive_as_lines(&members).as_bytes());
                }
                about_archive(&members)
            }
            Opened::Whole(input) => about_file(&input)?,
        },
        None => about_program(),
    };
    output::print(if arguments.json { as_json(facts) } else { as_lines(&facts) }.as_bytes())
}

fn about_program() -> Facts {
    let mut facts = vec![("llvm_compat", env!("CARGO_PKG_VERSION").into())];
    facts.extend(host::facts());
    facts.push(("dialects", Dialect::all().map(|dialect| dialect.to_string()).collect()));
    facts
}

fn about_file(input: &Input) -> Result<Facts> {
    let is_object = translate::is_object(&input.bytes);
    // Unlike `inspect`, this takes a file of several modules too.
    let header = match translate::inspect_object(&input.bytes) {
        Err(_) if !is_object => translate::inspect(&input.bytes),
        object => object.map(|object| object.bitcode().cloned().unwrap_or_default()),
    };
    let file = header.map_err(|error| input.blame(&error))?;
    let format = match file.format() {
        Format::Text => "text",
        _ if is_object => "object",
        _ => "bitcode",
    };
    Ok(about_module(format, &file))
}

/// Members of one kind from one producer, the newest release first.
type Groups<'a> = BTreeMap<(Reverse<Option<u32>>, &'static str, Option<&'a str>), Vec<Value>>;

fn by_producer(members: &[MemberInfo]) -> Groups<'_> {
    let mut groups = Groups::new();
    for member in members {
        let (release, producer) =
            member.bitcode().map_or((None, None), |file| (file.llvm_major(), file.producer()));
        let names = groups.entry((Reverse(release), archives::kind_of(member), producer));
        names.or_default().push(String::from_utf8_lossy(member.name()).into());
    }
    groups
}

fn about_archive(members: &[MemberInfo]) -> Facts {
    let groups = by_producer(members).into_iter().map(|((release, kind, producer), names)| {
        json!({ "kind": kind, "producer": producer, "llvm_major": release.0, "members": names })
    });
    vec![("format", "archive".into()), ("producers", groups.collect())]
}

fn archive_as_lines(members: &[MemberInfo]) -> String {
    const NAMED: usize = 3;
    let mut lines =
        as_lines(&vec![("format", "archive".into()), ("members", members.len().into())]);
    for ((release, kind, producer), names) in by_producer(members) {
        let mut what = kind.replace('-', " ");
        if producer.is_some() {
            what += &format!(" of LLVM {} ({})", plain(&release.0.into()), plain(&producer.into()));
        }
        let more = if names.len() > NAMED { ", …" } else { "" };
        let examples = plain(&names.iter().take(NAMED).cloned().collect());
        lines += &format!("{:>7}  {what}: {examples}{more}\n", names.len());
    }
    lines
}

fn about_module(format: &str, file: &FileInfo) -> Facts {
    let unless_empty = |text: &str| Value::from((!text.is_empty()).then_some(text));
    let mut facts = vec![
        ("format", format.into()),
        ("producer", file.producer().into()),
        ("llvm_major", file.llvm_major().into()),
    ];
    if let Some((oldest, newest)) = file.text_releases() {
        facts.push(("oldest_llvm", oldest.to_string().into()));
        facts.push(("newest_llvm", newest.to_string().into()));
    }
    facts.extend([
        ("pointers", file.pointers().map(|pointers| pointers.to_string()).into()),
        ("triple", unless_empty(file.triple())),
        ("data_layout", unless_empty(file.data_layout())),
    ]);
    facts
}

fn as_json(facts: Facts) -> String {
    let object: Map<_, _> = facts.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    format!("{:#}\n", Value::Object(object))
}

fn as_lines(facts: &Facts) -> String {
    let width = facts.iter().map(|(key, _)| key.len()).max().unwrap_or(0) + ": ".len();
    let line = |(key, value): &(&str, Value)| {
        let label = match *key {
            "llvm_compat" => "llvm-compat:".to_owned(),
            _ => key.replace("llvm", "LLVM").replace('_', " ") + ":",
        };
        format!("{label:width$}{}\n", plain(value))
    };
    facts.iter().map(line).collect()
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        // A file's strings must not be able to steer the terminal.
        Value::String(text) if text.contains(char::is_control) => value.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
