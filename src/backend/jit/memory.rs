//! The pages of a JIT's code, constants and data.
//!
//! A process has a limited number of mappings, 65,530 on Linux, and neighbouring pages count as one
//! if they have the same rights. So pages come from large chunks, each with an area for code, one for
//! constants and one for data. All of a module is in one chunk, where 32-bit offsets reach it. No page
//! is ever writable and executable at once.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::sys;

pub(super) const AREAS: usize = sys::LC_AREA_COUNT as usize;
const CODE: usize = sys::LC_AREA_CODE as usize;
const DATA: usize = sys::LC_AREA_DATA as usize;

/// Each chunk has areas twice as large as the last, or what one module needs. Only the pages in use
/// take memory.
const SMALLEST_AREA: usize = 1 << 18;
const MOST_DOUBLINGS: usize = 8;

/// The pages of one module in each area.
#[derive(Default)]
#[must_use]
pub(super) struct Allocation {
    pages: [Range<usize>; AREAS],
    /// Whether no later code may get the addresses of this. A debugger would take the breakpoints
    /// that it had there to be still in place.
    pub retires_code: bool,
}

impl Allocation {
    pub fn starts(&self) -> [usize; AREAS] {
        self.pages.each_ref().map(|pages| pages.start)
    }

    pub fn code(&self) -> Range<usize> {
        self.pages[CODE].clone()
    }

    /// Takes the code out.
    pub fn split_off_code(&mut self) -> Self {
        let mut code = Self { retires_code: self.retires_code, ..Self::default() };
        code.pages[CODE] = std::mem::take(&mut self.pages[CODE]);
        code
    }
}

/// The free pages of an area.
#[derive(Default)]
struct Area {
    /// The end of each run, under its start.
    by_start: BTreeMap<usize, usize>,
    /// The length and the start of each run.
    by_len: BTreeSet<(usize, usize)>,
    /// Pages below it have never been sealed.
    lowest_sealed: usize,
}

impl Area {
    fn new(pages: Range<usize>) -> Self {
        let mut area = Self { lowest_sealed: pages.end, ..Self::default() };
        area.insert(pages);
        area
    }

    fn insert(&mut self, run: Range<usize>) {
        if !run.is_empty() {
            self.by_start.insert(run.start, run.end);
            self.by_len.insert((run.len(), run.start));
        }
    }

    fn remove(&mut self, start: usize) -> Option<usize> {
        let end = self.by_start.remove(&start)?;
        self.by_len.remove(&(end - start, start));
        Some(end)
    }

    fn has_room(&self, len: usize) -> bool {
        len <= self.by_len.last().map_or(0, |&(longest, _)| longest)
    }

    /// From the top of the shortest run that fits. Unwinding tables are registered in the order of
    /// allocation, and older libgcc sorts them in linear time only if their addresses fall.
    fn take(&mut self, len: usize) -> Range<usize> {
        let Some(&(room, start)) = self.by_len.range((len, 0)..).next().filter(|_| len != 0) else {
            return 0..0;
        };
        self.remove(start);
        self.insert(start..start + room - len);
        start + room - len..start + room
    }

    fn give(&mut self, mut run: Range<usize>) {
        if let Some(end) = self.remove(run.end) {
            run.end = end;
        }
        if let Some((&start, &end)) = self.by_start.range(..run.start).next_back()
            && end == run.start
        {
            self.remove(start);
            run.start = start;
        }
        self.insert(run);
    }
}

struct Chunk {
    pages: Range<usize>,
    areas: [Area; AREAS],
    used_bytes: usize,
}

impl Chunk {
    fn map(sizes: [usize; AREAS]) -> Option<Self> {
        let len = sizes.iter().try_fold(0_usize, |sum, &size| sum.checked_add(size))?;
        // SAFETY: it only makes a new mapping.
        let start = Some(unsafe { sys::lc_pages_map(len) }).filter(|&start| start != 0)?;
        let mut end = start;
        let areas = sizes.map(|size| {
            end += size;
            Area::new(end - size..end)
        });
        Some(Self { pages: start..end, areas, used_bytes: 0 })
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: this is the only owner of the mapping.
        unsafe { sys::lc_pages_unmap(self.pages.start, self.pages.len()) }
    }
}

#[derive(Default)]
pub(super) struct Memory {
    /// Each under its start.
    chunks: BTreeMap<usize, Chunk>,
}

fn page_size() -> usize {
    // SAFETY: it only asks the system.
    unsafe { sys::lc_page_size() }
}

impl Memory {
    /// Writable pages for so many bytes in each area.
    pub fn allocate(&mut self, bytes: [u64; AREAS]) -> Option<Allocation> {
        let mut sizes = [0; AREAS];
        for (size, bytes) in sizes.iter_mut().zip(bytes) {
            *size = usize::try_from(bytes).ok()?.checked_next_multiple_of(page_size())?;
        }
        let fits = |chunk: &&Chunk| chunk.areas.iter().zip(sizes).all(|(it, len)| it.has_room(len));
        let start = match self.chunks.values().rev().find(fits) {
            Some(chunk) => chunk.pages.start,
            None => self.add_chunk(sizes)?,
        };
        let chunk = self.chunks.get_mut(&start)?;
        let (mut allocation, mut is_writable) = (Allocation::default(), true);
        for (index, area) in chunk.areas.iter_mut().enumerate() {
            let pages = area.take(sizes[index]);
            chunk.used_bytes += pages.len();
            if pages.end > area.lowest_sealed {
                // SAFETY: the pages were free.
                is_writable &= unsafe { protect(&pages, DATA) };
            }
            allocation.pages[index] = pages;
        }
        if !is_writable {
            self.free(allocation);
            return None;
        }
        Some(allocation)
    }

    fn add_chunk(&mut self, least: [usize; AREAS]) -> Option<usize> {
        let usual = SMALLEST_AREA << self.chunks.len().min(MOST_DOUBLINGS);
        let chunk = Chunk::map(least.map(|len| len.max(usual)))?;
        let start = chunk.pages.start;
        self.chunks.insert(start, chunk);
        Some(start)
    }

    fn chunk_of(&mut self, pages: &Range<usize>) -> Option<&mut Chunk> {
        let (_, chunk) = self.chunks.range_mut(..=pages.start).next_back()?;
        (!pages.is_empty()).then_some(chunk)
    }

    /// Frees the pages past the end of what each area holds.
    pub fn shrink(&mut self, allocation: &mut Allocation, ends: [usize; AREAS]) {
        for (index, pages) in allocation.pages.iter_mut().enumerate() {
            let end = ends[index].next_multiple_of(page_size());
            self.give(index, end..pages.end);
            pages.end = end;
        }
    }

    /// Makes the code executable and the constants read-only. False if the system refuses.
    pub fn seal(&mut self, allocation: &Allocation) -> bool {
        allocation.pages.iter().enumerate().filter(|&(index, _)| index != DATA).all(
            |(index, pages)| {
                let Some(chunk) = self.chunk_of(pages) else { return true };
                let lowest = &mut chunk.areas[index].lowest_sealed;
                *lowest = pages.start.min(*lowest);
                // SAFETY: the pages are those of the allocation, which is linked.
                unsafe { protect(pages, index) }
            },
        )
    }

    /// The pages keep their rights, or each hole would split a mapping.
    pub fn free(&mut self, allocation: Allocation) {
        for (index, pages) in allocation.pages.into_iter().enumerate() {
            if !pages.is_empty() {
                // SAFETY: the allocation owned the pages.
                unsafe { sys::lc_pages_discard(pages.start, pages.len()) };
                if index != CODE || !allocation.retires_code {
                    self.give(index, pages);
                }
            }
        }
    }

    fn give(&mut self, index: usize, pages: Range<usize>) {
        let is_last = self.chunks.len() == 1;
        let Some(chunk) = self.chunk_of(&pages) else { return };
        chunk.used_bytes -= pages.len();
        chunk.areas[index].give(pages);
        // A small one stays, for a JIT that adds and removes one module after another.
        let stays = is_last && chunk.pages.len() <= AREAS * SMALLEST_AREA;
        if chunk.used_bytes == 0 && !stays {
            let start = chunk.pages.start;
            self.chunks.remove(&start);
        }
    }
}

/// # Safety
/// The pages are of a chunk, and nothing needs the rights that they lose.
unsafe fn protect(pages: &Range<usize>, area: usize) -> bool {
    // SAFETY: as the caller promises.
    unsafe { sys::lc_pages_protect(pages.start, pages.len(), area as u32) }
}
