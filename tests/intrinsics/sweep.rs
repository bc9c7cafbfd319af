//! Every intrinsic whose name or signature differs between two releases. A call that compiles in its
//! own release compiles in the other once it is converted, or is refused as `refused.txt` says.
//!
//! A form goes to the releases on either side of its own, to the newest, and from there back to its
//! own, which finds the new names of old operations.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use crate::calls::{Form, Machine};
use crate::journey::{Calls, Stop, attempts};
use crate::support::readers::{Verdict, check_all, full_run, installed_releases};

const TABLE: &str = include_str!("../../src/translate/catalog/intrinsics/table.txt");
const REFUSED: &str = include_str!("refused.txt");

/// The calls in one module. One that fails is halved until the call is found.
const BATCH: usize = 32;
/// A quick run takes one batch in this many.
const SAMPLE: u64 = 16;
const SEED: u64 = 1;

/// The forms of one machine and release, with the release before theirs if it has another form.
type Batch = (Vec<Form>, Option<u32>);

fn batches(releases: &[u32], wanted: &str) -> Vec<Batch> {
    let number = |text: &str| text.parse::<f32>().unwrap() as u32;
    let mut groups: BTreeMap<_, Vec<Form>> = BTreeMap::new();
    for line in TABLE.lines().filter(|line| wanted.split(',').any(|start| line.starts_with(start)))
    {
        let (name, rest) = line.split_once(' ').unwrap();
        let (signatures, runs): (Vec<_>, Vec<_>) = rest.split(' ').partition(|it| it.contains('='));
        let signature_in = |release: u32| {
            let mut all = signatures.iter().filter_map(|word| word.split_once('='));
            all.rfind(|(since, _)| number(since) <= release).map_or("", |(_, text)| text)
        };
        for (at, run) in runs.iter().enumerate() {
            let run = run.trim_end_matches('*');
            let (first, last) = match run.split_once('-') {
                Some((first, last)) => (number(first), Some(number(last))),
                None => (number(run), None),
            };
            let mut within = releases.iter().filter(|&&it| it >= first && it <= last.unwrap_or(it));
            let own = if last.is_some() { within.next_back() } else { within.next() };
            let before = releases.iter().copied().rfind(|&it| at > 0 && it < first);
            if let Some(&release) = own.filter(|_| last.or(before).is_some()) {
                let (signature, earlier) = (signature_in(release), signature_in(first - 1));
                let key = (Machine::of(name).triple, release, before, last.is_some());
                groups.entry(key).or_default().push(Form { name, signature, earlier, release });
            }
        }
    }
    let split = |(key, forms): ((_, _, _, _), Vec<Form>)| {
        forms.chunks(BATCH).map(|chunk| (chunk.to_vec(), key.2)).collect::<Vec<_>>()
    };
    groups.into_iter().flat_map(split).collect()
}

/// Each direction with a pattern, in which `*` stands for any text.
fn listed_refusals() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = REFUSED.lines().filter(|line| !line.starts_with('#'));
    rows.filter_map(|line| line.split_once(' '))
        .flat_map(|(direction, rest)| rest.split_whitespace().map(move |it| (direction, it)))
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(start).is_some_and(|name| (0..=name.len()).any(|at| fits(rest, &name[at..])))
}

#[derive(Default)]
struct Tally {
    forms: usize,
    compiling: usize,
    conversions: usize,
    refusals: usize,
    used: BTreeSet<(&'static str, &'static str)>,
}

fn sweep((forms, before): Batch, releases: &[u32], tally: &Mutex<Tally>) -> Verdict {
    let (own, newest) = (forms[0].release, *releases.last().unwrap());
    let machine = Machine::of(forms[0].name);
    let is_gone = |form: &Form| {
        let line = TABLE.lines().find(|line| line.split(' ').next() == Some(form.name)).unwrap();
        let mut ends = line.split(' ').skip(1).filter_map(|run| run.split_once('-'));
        ends.any(|(_, last)| last.trim_end_matches('*').parse().is_ok_and(|last: u32| last >= own))
    };
    let mut routes = Vec::from_iter(before.map(|before| ("down", vec![before])));
    if own < newest && is_gone(&forms[0]) {
        let next = releases.iter().copied().find(|&it| it > own && it < newest);
        routes.extend(next.map(|next| ("up", vec![next])));
        routes.extend([("up", vec![newest]), ("back", vec![newest, own])]);
    }
    tally.lock().unwrap().forms += forms.len();
    let mut problems = String::new();
    for (attempt, mut forms) in attempts(machine, &forms) {
        forms
            .retain(|form| !listed_refusals().any(|row| row.0 == "skip" && fits(row.1, form.name)));
        tally.lock().unwrap().compiling += forms.len();
        for (direction, route) in &routes {
            let stopped = Calls { machine, forms: &forms, attempt }.stopped(route);
            let mut tally = tally.lock().unwrap();
            tally.conversions += forms.len();
            for (form, stop) in stopped {
                if route[..] == [newest] {
                    forms.retain(|other| other.name != form.name);
                }
                let row =
                    listed_refusals().find(|row| row.0 == *direction && fits(row.1, form.name));
                match (stop, row) {
                    (Stop::Refusal(_), Some(row)) => {
                        tally.refusals += 1;
                        tally.used.insert(row);
                    }
                    (Stop::Refusal(problem) | Stop::Fault(problem), _) => {
                        let problem = problem.replace('\n', " ");
                        problems +=
                            &format!("\n  {direction} {} {own} {route:?}: {problem}", form.name);
                    }
                }
            }
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

/// With `LLVM_COMPAT_INTRINSICS` set, all those whose names start with one of its parts, as in
/// `wasm.,s390.`.
#[test]
fn a_call_compiles_in_the_other_release_or_is_refused() {
    let wanted = env::var("LLVM_COMPAT_INTRINSICS").unwrap_or_default();
    let releases = if full_run() { (5..=23).collect() } else { installed_releases() };
    let mut batches = batches(&releases, &wanted);
    if !full_run() && wanted.is_empty() {
        batches.retain(|(forms, _)| {
            let mut hasher = DefaultHasher::new();
            (SEED, forms[0].name, forms[0].release).hash(&mut hasher);
            hasher.finish().is_multiple_of(SAMPLE)
        });
    }
    let tally = Mutex::default();
    let named = batches.into_iter().map(|batch| (format!("from {}", batch.0[0].name), batch));
    check_all(named, |batch| sweep(batch, &releases, &tally));

    let Tally { forms, compiling, conversions, refusals, used } = tally.into_inner().unwrap();
    println!(
        "{compiling} of {forms} forms compile; {refusals} of {conversions} conversions refused"
    );
    assert!(compiling > 0, "no call compiles in its own release");
    if full_run() && wanted.is_empty() {
        let unused: Vec<_> =
            listed_refusals().filter(|row| row.0 != "skip" && !used.contains(row)).collect();
        assert!(unused.is_empty(), "refused.txt lists what is not refused: {unused:?}");
    }
}
