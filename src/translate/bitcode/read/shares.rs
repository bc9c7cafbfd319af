//! Reads the functions of a module on several threads.
//!
//! Each thread reads all that comes before them for itself, which takes no longer than waiting for
//! it would, and then a run of functions. What those add to the tables is merged afterwards.

use std::ops::Range;

use super::fields::damaged;
use super::file::Container;
use super::{Reader, function};
use crate::error::Result;
use crate::translate::bitcode::records::codes::block;
use crate::translate::bitcode::stream::{Entry, Operands};
use crate::translate::model::limits::{self, Allowance};
use crate::translate::model::{BranchPoint, GlobalId, Module, Renumbering};
use crate::translate::report::Report;
use crate::translate::threads::{Job, Threads};

/// Each holds a copy of the module's tables, so more would mostly cost memory.
const MOST_SHARES: usize = 4;
/// About what the model takes for a byte of bitcode.
const MEMORY_FOR_EACH_BYTE: usize = 8;

/// A reader that has read its run of functions, and passed over the others.
struct Share<'a> {
    reader: Reader<'a>,
    /// What follows the functions.
    next: Entry,
    record: Operands,
    start: BranchPoint,
    allowance_at_start: Allowance,
    functions: Vec<GlobalId>,
}

/// `None` if the file is damaged or unusual, which one thread then finds out in the usual order.
pub(super) fn read<'a>(file: &Container<'a>, threads: Threads) -> Option<Reader<'a>> {
    let count = threads.count().min(MOST_SHARES);
    let shares = threads.map((0..count).collect(), |index| Share::read(file, index, count).ok());
    let mut others: Vec<_> = shares.into_iter().collect::<Option<_>>()?;
    let Share { mut reader, next, mut record, .. } = others.remove(0);
    merge(&mut reader, others, threads).ok()?;
    reader.is_shared = false;
    reader.read_from(next, &mut record).ok()?;
    Some(reader)
}

impl<'a> Share<'a> {
    fn read(file: &Container<'a>, index: usize, count: usize) -> Result<Self> {
        if index > 0 {
            make_room(MEMORY_FOR_EACH_BYTE * file.len / count);
        }
        let mut reader = Reader { is_shared: true, ..Reader::new(file) };
        let mut record = Operands::default();
        let mut next = reader.read_up_to_functions(&mut record)?;
        if index > 0 {
            reader.report = Report::default();
        }
        let (start, allowance_at_start) = (reader.module.branch_point(), reader.allowance);
        let own = part_of(reader.stream.position(), reader.stream.remaining(), index, count);
        let (mut functions, mut scratch) = (Vec::new(), function::Scratch::default());
        while next == Entry::Block(block::FUNCTION) {
            if own.contains(&reader.stream.position()) {
                functions.extend(reader.tables.bodies.front());
                reader.read_function(&mut scratch)?;
            } else {
                reader.tables.bodies.pop_front();
                reader.stream.skip()?;
            }
            next = reader.stream.next(&mut record)?;
        }
        Ok(Self { reader, next, record, start, allowance_at_start, functions })
    }
}

/// glibc extends the heap of a second thread by a system call for each few pages, which would take a
/// quarter of its time. Taking large blocks and giving them back extends it in a few calls.
fn make_room(bytes: usize) {
    /// Larger blocks would not come from the heap.
    const BLOCK_BYTES: usize = 120 << 10;
    let mut blocks = Vec::new();
    blocks.resize_with(bytes / BLOCK_BYTES, || Vec::<u8>::with_capacity(BLOCK_BYTES));
    std::hint::black_box(blocks);
}

/// One of `count` parts of the positions from `start` on, of which `len` are in the module.
fn part_of(start: usize, len: usize, index: usize, count: usize) -> Range<usize> {
    let each = len / count;
    start + index * each..if index + 1 == count { usize::MAX } else { start + (index + 1) * each }
}

fn merge(first: &mut Reader, mut others: Vec<Share>, threads: Threads) -> Result<()> {
    let mut metadata_len = first.module.metadata.len();
    let mut renumberings = Vec::new();
    for Share { reader, start, allowance_at_start, .. } in &others {
        let mut new = first.module.merge_types(&reader.module, *start);
        first.module.merge_values(&reader.module, &mut new);
        new.put_metadata_at(metadata_len);
        renumberings.push(new);
        metadata_len += reader.module.metadata.added_since(*start);
        first.allowance.spend(reader.allowance.spent_since(*allowance_at_start))?;
        first.report.merge(&reader.report);
        first.tables.metadata.has_doubtful_field |= reader.tables.metadata.has_doubtful_field;
    }
    limits::check_count(metadata_len.max(first.module.constants.len()), "items")?;
    renumber(&mut first.module, &mut others, &renumberings, threads);
    for Share { reader, functions, .. } in &mut others {
        for &id in &*functions {
            std::mem::swap(&mut first.module.globals[id], &mut reader.module.globals[id]);
        }
    }
    Ok(())
}

/// Renumbers the functions of the copies while their metadata moves into `module`.
fn renumber(module: &mut Module, copies: &mut [Share], new: &[Renumbering], threads: Threads) {
    const PARTS: usize = 8;
    let (mut tables, mut jobs): (Vec<_>, Vec<Job>) = Default::default();
    for (Share { reader, functions, .. }, new) in copies.iter_mut().zip(new) {
        let Module { metadata, globals, .. } = &mut reader.module;
        tables.push((&*metadata, new));
        let (Some(first), Some(last)) = (functions.first(), functions.last()) else { continue };
        let globals = &mut globals.items_mut()[first.index()..=last.index()];
        let each = globals.len().div_ceil(PARTS);
        for part in globals.chunks_mut(each) {
            jobs.push(Box::new(move || part.iter_mut().for_each(|global| new.apply(global))));
        }
    }
    let append = || tables.into_iter().for_each(|(copy, new)| module.metadata.append(copy, new));
    jobs.insert(0, Box::new(append));
    threads.run(jobs);
}

impl Reader<'_> {
    /// For a record within a function that changes more than that function.
    pub(super) fn require_whole_module(&self) -> Result<()> {
        if self.is_shared {
            Err(damaged("the other threads would miss this record"))
        } else {
            Ok(())
        }
    }
}
