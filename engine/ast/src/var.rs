//! Variables, which are unique whatever their names.

use crate::{Name, Span, Term, Type};
use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// An automatic variable of a block or a loop.
    Local,
    Param,
    /// A buffer that a step made, of any size. The last pass puts it on the stack or the heap.
    Scratch,
    /// A global, `static` or `extern` object.
    Static,
    /// An object with one instance for each thread.
    ThreadLocal,
    Function,
}

struct Info {
    id: u64,
    name: Name,
    /// The first variable in the chain that this one derives from.
    source: Option<Var>,
    ty: Type,
    storage: Storage,
    span: Option<Span>,
}

/// A variable or function. Variables are ordered by creation; nothing else may depend on their numbers.
#[derive(Clone)]
pub struct Var(Arc<Info>);

impl Var {
    pub fn new(name: &str, ty: Type, storage: Storage, span: Option<Span>) -> Self {
        Self::create(name.into(), None, ty, storage, span)
    }

    pub fn local(name: &str, ty: Type) -> Self {
        Self::new(name, ty, Storage::Local, None)
    }

    /// A new variable that stands for this one: a renamed, expanded or staged copy.
    pub fn derive(&self, name: &str, ty: Type, storage: Storage) -> Self {
        Self::create(name.into(), Some(self.source().clone()), ty, storage, self.0.span.clone())
    }

    pub fn renamed(&self, name: &str) -> Self {
        self.derive(name, self.ty().clone(), self.storage())
    }

    fn create(name: Name, source: Option<Var>, ty: Type, storage: Storage, span: Option<Span>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(Arc::new(Info { id: NEXT.fetch_add(1, Relaxed), name, source, ty, storage, span }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name of the source's variable that this one stands for, which is how sketches know it.
    pub fn source_name(&self) -> &Name {
        &self.source().0.name
    }

    /// The variable that this one stands for, or else this one.
    pub fn source(&self) -> &Self {
        self.0.source.as_ref().unwrap_or(self)
    }

    /// The dimensions that steps have put before the type of [`Self::source`]; `None` if they changed it otherwise.
    pub fn added_lengths(&self) -> Option<Vec<&Term>> {
        let (mut ty, mut lengths) = (self.ty(), vec![]);
        while !ty.same_as(self.source().ty()) {
            lengths.push((*ty.dimensions().first()?)?);
            ty = ty.element()?;
        }
        Some(lengths)
    }

    /// For a parameter declared as an array, this is the pointer type.
    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    pub fn storage(&self) -> Storage {
        self.0.storage
    }

    /// Whether the variable lives only as long as a call of its function.
    pub fn is_automatic(&self) -> bool {
        matches!(self.storage(), Storage::Local | Storage::Param | Storage::Scratch)
    }

    /// Whether the variable is a pointer that C++ writes as a reference.
    pub fn is_reference(&self) -> bool {
        self.ty().qualifiers.reference
    }

    pub fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for Var {}

impl Ord for Var {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.id.cmp(&other.0.id)
    }
}

impl PartialOrd for Var {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Var {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

impl fmt::Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Var {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}#{}", self.name(), self.0.id)
    }
}
