//! Which field or element lies at a byte offset.

use crate::Result;
use crate::translate::model::{DataLayout, FastMap, Module, Type, TypeId, Types, Value};

/// How deep into nested aggregates a field is looked for.
const MAX_DESCENT: usize = 32;

/// A `getelementptr` that says nothing of its pointee: new LLVM's usual form.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// By this many bytes.
    Offset(i32),
    /// By an unknown multiple of this many bytes.
    Stride(u32),
}

impl Step {
    /// The step that a `getelementptr` takes, if it has one index over `i8` or `[N x i8]`.
    #[inline]
    pub fn of(module: &Module, source: TypeId, result: TypeId, indices: &[Value]) -> Option<Self> {
        let &[index] = indices else { return None };
        let stride: u32 = match module.types[source] {
            Type::Int(8) => 1,
            Type::Array { element: TypeId::I8, len: len @ 1.. } => len.try_into().ok()?,
            _ => return None,
        };
        let offset = || module.as_i64(index)?.checked_mul(stride.into())?.try_into().ok();
        module.types.is_pointer(result).then(|| offset().map_or(Self::Stride(stride), Self::Offset))
    }
}

#[derive(Clone)]
pub(super) struct Geometry {
    pub layout: DataLayout,
    /// A module that states no layout gets its reader's, so only plain numbers have a sure size.
    layout_is_stated: bool,
    sized_structs: FastMap<TypeId, bool>,
    /// By the index of the type, once asked for; 0 for none.
    sizes: Vec<Option<i64>>,
    /// The indices that the last successful search found, one for each level of a GEP.
    pub path: Vec<i64>,
}

impl Geometry {
    pub fn new(module: &Module) -> Result<Self> {
        Ok(Self {
            layout: DataLayout::parse(&module.data_layout)?,
            layout_is_stated: !module.data_layout.is_empty(),
            sized_structs: FastMap::default(),
            sizes: Vec::new(),
            path: Vec::new(),
        })
    }

    /// Whether the type has a fixed size, so that a `getelementptr` can step over it.
    pub fn is_sized(&mut self, types: &Types, ty: TypeId) -> bool {
        match &types[ty] {
            Type::Int(_) | Type::Float(_) | Type::Pointer { .. } => true,
            Type::Vector { scalable, .. } => !scalable,
            Type::Array { element, .. } => self.is_sized(types, *element),
            Type::Struct(body) => self.sized_structs.get(&ty).copied().unwrap_or_else(|| {
                self.sized_structs.insert(ty, false);
                let sized = !body.opaque && body.fields.iter().all(|&it| self.is_sized(types, it));
                self.sized_structs.insert(ty, sized);
                sized
            }),
            _ => false,
        }
    }

    /// The distance between array elements of this type, if it is certain and not zero.
    #[inline]
    fn size(&mut self, types: &Types, ty: TypeId) -> Option<i64> {
        let size = self.sizes.get(ty.index()).copied().flatten().unwrap_or_else(|| {
            let size = self.measure(types, ty).unwrap_or(0);
            self.sizes.resize(types.len(), None);
            *self.sizes[ty.index()].insert(size)
        });
        (size > 0).then_some(size)
    }

    #[cold]
    fn measure(&mut self, types: &Types, ty: TypeId) -> Option<i64> {
        let is_certain = match types.scalar_bits(ty) {
            Some(8 | 16 | 32 | 64) => true,
            _ => self.layout_is_stated && self.is_sized(types, ty),
        };
        let size = is_certain.then(|| self.layout.size(types, ty))?;
        size.try_into().ok()
    }

    /// Whether the step goes from one element of an array of `ty` to another.
    pub fn spans_elements(&mut self, types: &Types, ty: TypeId, step: Step) -> bool {
        self.size(types, ty).is_some_and(|size| match step {
            Step::Offset(bytes) => i64::from(bytes) % size == 0,
            Step::Stride(bytes) => i64::from(bytes) == size,
        })
    }

    /// The outermost `wanted` type that starts `bytes` from a pointer to `base`. It leaves the
    /// way there in [`Self::path`].
    pub fn locate(
        &mut self,
        types: &Types,
        base: TypeId,
        bytes: i32,
        wanted: impl Fn(TypeId) -> bool,
    ) -> Option<TypeId> {
        let size = self.size(types, base)?;
        let (element, offset) = (i64::from(bytes) / size, i64::from(bytes) % size);
        // Going back too far and then forward could leave the object, which `inbounds` forbids.
        let mut offset = u64::try_from(offset).ok()?;
        self.path.clear();
        self.path.push(element);
        let mut ty = base;
        while offset != 0 || !wanted(ty) {
            let (index, start) = self.member_over(types, ty, offset)?;
            ty = types.member(ty, index).filter(|_| self.path.len() < MAX_DESCENT)?;
            offset -= start;
            self.path.push(index as i64);
        }
        Some(ty)
    }

    /// The index and the start of the last member that begins at or before `offset`.
    fn member_over(&mut self, types: &Types, ty: TypeId, offset: u64) -> Option<(u64, u64)> {
        match types[ty] {
            Type::Struct(_) => {
                let (index, start) = self.layout.field_over(types, ty, offset)?;
                Some((index as u64, start))
            }
            Type::Array { element, len } => {
                let size = self.size(types, element)? as u64;
                (offset / size < len).then_some((offset / size, offset - offset % size))
            }
            _ => None,
        }
    }
}

/// The type itself, its first field or element, the first of that, and so on.
#[inline]
pub(super) fn leading_types(types: &Types, ty: TypeId) -> impl Iterator<Item = TypeId> {
    let first = |&ty: &TypeId| types.is_aggregate(ty).then(|| types.member(ty, 0)).flatten();
    std::iter::successors(Some(ty), first).take(MAX_DESCENT)
}
