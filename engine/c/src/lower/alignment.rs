//! What attributes, `_Alignas` and `#pragma pack` say of alignment.

use super::{Fragment, Globals, Lowerer, Scope, lower_fragment};
use crate::read::syntax::attributes;
use optitrust_ast::{Alignment, Lowering, Type, TypeKind};
use std::ops::Range;

/// What `aligned` without a number gives on the widest target.
const BIGGEST: u32 = 64;
/// Stands for an alignment that depends on the layout of a type.
const UNKNOWN: u32 = 4096;

/// What a declaration asks for.
#[derive(Default)]
pub(super) struct Requests {
    /// An `aligned` attribute may also lower an alignment, down to this.
    least: Option<u32>,
    most: Option<u32>,
    vector_bytes: Option<u32>,
    pub is_packed: bool,
}

impl Lowerer<'_> {
    /// Those among the tokens, outside braces. Each is taken to apply to all that the tokens declare.
    pub(super) fn alignment_requests(&self, tokens: Range<usize>) -> Requests {
        let (mut requests, mut at) = (Requests::default(), tokens.start);
        while at < tokens.end {
            if self.stream.is(at, "_Alignas") || self.stream.is(at, "alignas") {
                requests.most = requests.most.max(Some(self.argument(at).unwrap_or(UNKNOWN)));
            }
            for (word, at) in attributes(self.stream, at..at + 1).into_iter().zip(at + 1..) {
                match word {
                    "aligned" | "align" => {
                        let bytes = if self.stream.is(at + 1, "(") { self.argument(at) } else { Some(BIGGEST) };
                        requests.least = requests.least.into_iter().chain([bytes.unwrap_or(1)]).min();
                        requests.most = requests.most.max(Some(bytes.unwrap_or(UNKNOWN)));
                    }
                    "vector_size" => requests.vector_bytes = Some(self.argument(at).unwrap_or(UNKNOWN)),
                    "packed" => requests.is_packed = true,
                    _ => {}
                }
            }
            at = 1 + if self.stream.is(at, "{") { self.stream.closing(at) } else { at };
        }
        requests
    }

    /// The number in brackets after the token. For a type there, it is the size, which is no less than the alignment.
    fn argument(&self, token: usize) -> Option<u32> {
        let tokens = self.stream.tokens.get(token + 2..self.stream.closing(token + 1))?;
        let known = tokens.iter().filter_map(|it| Some((it.text.clone(), self.lookup(&it.text)?.clone())));
        let scope = Scope { names: known.collect(), ..Scope::default() };
        let read = |fragment| lower_fragment(tokens.to_vec(), fragment, &Globals::default(), scope.clone()).ok();
        match read(Fragment::Expression) {
            Some(bytes) => bytes.constant_value()?.try_into().ok(),
            None => Some(read(Fragment::Type)?.ty().most_alignment()),
        }
    }

    /// Whether a `#pragma pack` may be in force anywhere among the tokens.
    pub(super) fn is_under_pack(&self, tokens: &Range<usize>) -> bool {
        let (mut saved, mut is_packed, mut was_packed_inside) = (vec![], false, false);
        for (&at, pragmas) in self.stream.pragmas.range(..tokens.end) {
            for pragma in pragmas.iter().filter(|pragma| pragma.starts_with("pack")) {
                was_packed_inside |= at > tokens.start && is_packed;
                match Vec::from_iter(optitrust_ast::words(pragma))[1..] {
                    [] => is_packed = false,
                    ["pop"] => is_packed = saved.pop().unwrap_or(is_packed),
                    ["push", ref more @ ..] => {
                        saved.push(is_packed);
                        is_packed |= !more.is_empty();
                    }
                    // A `pop` by name goes back any number of levels.
                    _ => is_packed = true,
                }
            }
        }
        is_packed || was_packed_inside
    }
}

impl Requests {
    pub fn vector_size(&self) -> Option<i128> {
        self.vector_bytes.filter(|bytes| *bytes != UNKNOWN).map(Into::into)
    }

    /// The type of what is declared so. `how` says whether that is a typedef.
    pub fn applied(&self, ty: Type, how: Lowering) -> Type {
        let mut ty = self.least.and_then(|least| lowered(&ty, least, how)).unwrap_or(ty);
        let has_already = match ty.kind() {
            TypeKind::Other(_) => self.vector_bytes.unwrap_or(1).min(BIGGEST),
            _ => ty.most_alignment(),
        };
        let bytes = self.most.max(self.vector_bytes).filter(|bytes| *bytes > has_already);
        ty.qualifiers.alignment.raised_to = ty.qualifiers.alignment.raised_to.max(bytes);
        ty
    }

    /// Aligning a structure is the same as aligning its first member.
    pub fn raise_first_member(&self, member: Type) -> Type {
        Self { most: self.most, ..Self::default() }.applied(member, Lowering::Placement)
    }
}

/// `None` if nothing in the type has more than `bytes`. Brackets can give an attribute to what a pointer points to.
fn lowered(ty: &Type, bytes: u32, how: Lowering) -> Option<Type> {
    let inner = ty.element().and_then(|element| lowered(element, bytes, Lowering::Placement));
    let mut new = inner.map(|element| ty.with_element(element));
    if !ty.is_array() && !matches!(ty.kind(), TypeKind::Void | TypeKind::Function(_)) && bytes < ty.most_alignment() {
        let alignment = &mut new.get_or_insert_with(|| ty.clone()).qualifiers.alignment;
        *alignment = Alignment { lowered: Some(how), ..*alignment };
    }
    new
}
