//! Something for each value, whatever its sort, in one table, so that a look-up needs no branch.

use super::{BlockId, Body, ConstId, GlobalId, InstId, MdId, Module, Value};

/// What belongs to the present function comes last.
#[derive(Clone, Default)]
pub(crate) struct ByValue<T> {
    starts: [usize; Value::SORTS],
    items: Vec<T>,
    module_len: usize,
}

impl<T: Copy> ByValue<T> {
    /// Where the sorts start that have no place in the table.
    const NOWHERE: usize = usize::MAX / 2;

    pub fn new(module: &Module, blank: T) -> Self {
        let mut table = Self::with_room(module, module.metadata.len(), blank);
        table.add_sort(MdId::new(0).into(), module.metadata.len(), blank);
        Self { module_len: table.items.len(), ..table }
    }

    /// Only [`Self::find`] can be asked about metadata.
    pub fn without_metadata(module: &Module, blank: T) -> Self {
        Self::with_room(module, 0, blank)
    }

    fn with_room(module: &Module, more: usize, blank: T) -> Self {
        /// Few functions have more values, so the module's part is seldom copied.
        const ROOM_FOR_A_FUNCTION: usize = 1 << 15;
        let count = module.globals.len() + module.constants.len() + more;
        let items = Vec::with_capacity(count + count.min(ROOM_FOR_A_FUNCTION));
        let mut table = Self { starts: [Self::NOWHERE; Value::SORTS], items, module_len: 0 };
        table.add_sort(GlobalId::new(0).into(), module.globals.len(), blank);
        table.add_sort(ConstId::new(0).into(), module.constants.len(), blank);
        Self { module_len: table.items.len(), ..table }
    }

    /// Goes on to another function.
    pub fn enter(&mut self, body: &Body, blank: T) {
        self.items.truncate(self.module_len);
        self.add_sort(Value::arg(0), body.args.len(), blank);
        self.add_sort(BlockId::new(0).into(), body.blocks.len(), blank);
        self.add_sort(InstId::new(0).into(), body.insts.len(), blank);
    }

    fn add_sort(&mut self, first: Value, count: usize, blank: T) {
        self.starts[first.sort_and_index().0] = self.items.len();
        self.items.resize(self.items.len() + count, blank);
    }

    #[inline(always)]
    fn place(&self, value: Value) -> usize {
        let (sort, index) = value.sort_and_index();
        self.starts[sort] + index
    }

    #[inline(always)]
    pub fn get(&self, value: impl Into<Value>) -> T {
        self.items[self.place(value.into())]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, value: impl Into<Value>) -> &mut T {
        let place = self.place(value.into());
        &mut self.items[place]
    }

    #[inline(always)]
    pub fn find(&self, value: Value) -> Option<&T> {
        self.items.get(self.place(value))
    }

    /// Gives what was there.
    #[inline(always)]
    pub fn set(&mut self, value: impl Into<Value>, item: T) -> T {
        let place = self.place(value.into());
        std::mem::replace(&mut self.items[place], item)
    }
}
