//! The names and numbers of arguments, blocks and instructions.
//!
//! In the model a name is a hint that may repeat. In text it is the value's identity.

use super::numbers::push_decimal;
use super::pieces::push_name;
use crate::translate::model::{
    BlockId, Body, ConstKind, FastMap, GlobalId, InternedLists, Module, NameId, Span, TypeId,
    Value, ValueKind,
};

/// LLVM cuts local names at 1,024 bytes, which would also cut off what makes them unique.
const LONGEST_LOCAL_NAME: usize = 1000;

/// Hands out names that differ from each other.
#[derive(Default)]
pub(super) struct UniqueNames {
    taken: InternedLists<NameId, u8>,
    last_suffix: u64,
    candidate: Vec<u8>,
}

impl UniqueNames {
    /// `hint` without any NUL, and with a number after it if it is taken.
    pub fn claim(&mut self, hint: &[u8]) -> &[u8] {
        self.candidate.clear();
        self.candidate.extend(hint.iter().map(|&byte| if byte == 0 { b'_' } else { byte }));
        loop {
            let count = self.taken.len();
            if self.taken.intern(&self.candidate).index() == count {
                return &self.candidate;
            }
            self.last_suffix += 1;
            self.candidate.truncate(hint.len());
            self.candidate.push(b'.');
            push_decimal(&mut self.candidate, self.last_suffix);
        }
    }
}

fn hint(body: &Body, name: Option<NameId>) -> &[u8] {
    let name = body.names.get(name);
    &name[..name.len().min(LONGEST_LOCAL_NAME)]
}

/// The names of the blocks whose address is taken. They are needed outside their function, where
/// a number would not do.
pub(super) struct TakenLabels(FastMap<GlobalId, FastMap<BlockId, Vec<u8>>>);

impl TakenLabels {
    pub fn new(module: &Module) -> Self {
        let mut labels: FastMap<GlobalId, FastMap<BlockId, Vec<u8>>> = FastMap::default();
        let mut names: FastMap<GlobalId, UniqueNames> = FastMap::default();
        for constant in module.constants.ids() {
            if let ConstKind::BlockAddress(block) = module.constants[constant].kind
                && let Some(function) =
                    module.global_under_casts(module.constants.operands(constant)[0])
                && let Some(body) = module.globals[function].body()
            {
                let own = hint(body, body.blocks.get(block).and_then(|block| block.name));
                let wanted = if own.is_empty() { b"label" } else { own };
                let claim = || names.entry(function).or_default().claim(wanted).to_vec();
                labels.entry(function).or_default().entry(block).or_insert_with(claim);
            }
        }
        Self(labels)
    }

    pub fn get(&self, function: GlobalId, block: BlockId) -> Option<&[u8]> {
        Some(self.0.get(&function)?.get(&block)?)
    }
}

/// How each local value of one function is spelt, `%` included.
#[derive(Default)]
pub(super) struct LocalNames {
    pool: Vec<u8>,
    args: Vec<Span>,
    blocks: Vec<Span>,
    insts: Vec<Span>,
    unique: UniqueNames,
    next_number: u64,
}

impl LocalNames {
    pub fn assign(&mut self, function: GlobalId, body: &Body, labels: &TakenLabels) {
        self.pool.clear();
        self.unique = UniqueNames::default();
        self.next_number = 0;
        for (spans, count) in [
            (&mut self.args, body.args.len()),
            (&mut self.blocks, body.blocks.len()),
            (&mut self.insts, body.insts.len()),
        ] {
            spans.clear();
            spans.resize(count, Span::default());
        }

        // These differ from each other and come first, so they keep the names they were given.
        for (block, name) in labels.0.get(&function).into_iter().flatten() {
            let span = self.spell(name);
            self.blocks.get_mut(block.index()).into_iter().for_each(|place| *place = span);
        }
        for (index, arg) in body.args.iter().enumerate() {
            self.args[index] = self.spell(hint(body, arg.name));
        }
        for &block in &body.layout {
            if self.blocks[block.index()].len == 0 {
                self.blocks[block.index()] = self.spell(hint(body, body.blocks[block].name));
            }
            for &inst in body.insts_of(block) {
                if body[inst].ty != TypeId::VOID {
                    self.insts[inst.index()] = self.spell(hint(body, body.name_of(inst)));
                }
            }
        }
    }

    #[inline]
    fn spell(&mut self, hint: &[u8]) -> Span {
        let start = self.pool.len();
        self.pool.push(b'%');
        if hint.is_empty() {
            push_decimal(&mut self.pool, self.next_number);
            self.next_number += 1;
        } else {
            push_name(&mut self.pool, self.unique.claim(hint));
        }
        Span::since(start, &self.pool)
    }

    /// `None` for a value that is not, or no longer, in the function.
    #[inline]
    pub fn get(&self, value: Value) -> Option<&[u8]> {
        let span = match value.kind() {
            ValueKind::Inst(inst) => self.insts.get(inst.index()),
            ValueKind::Arg(index) => self.args.get(index as usize),
            ValueKind::Block(block) => self.blocks.get(block.index()),
            _ => None,
        };
        span.filter(|span| span.len > 0).map(|span| &self.pool[span.range()])
    }

    pub fn is_numbered(&self, value: Value) -> bool {
        self.get(value).is_some_and(|text| text[1].is_ascii_digit())
    }
}
