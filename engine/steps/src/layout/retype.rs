//! Gives a structure other fields throughout a file. Every type and variable that leads to it becomes a new one of the
//! same name, so the code keeps its spelling.

use optitrust_ast::{Field, Function, Kind, Opaque, Record, Signature, Term, Type, TypeDef, TypeKind, Var};
use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

/// Whether a value of type `ty` holds, points to, takes or returns a `record`, at any depth.
pub fn leads_to(ty: &Type, record: &Arc<Record>) -> bool {
    fn search(ty: &Type, wanted: &Arc<Record>, seen: &mut HashSet<*const Record>) -> bool {
        match ty.kind() {
            TypeKind::Pointer(inner) | TypeKind::Array(inner, _) => search(inner, wanted, seen),
            TypeKind::Function(Signature { result, params, .. }) => {
                params.iter().chain([result]).any(|ty| search(ty, wanted, seen))
            }
            TypeKind::Record(record) => {
                Arc::ptr_eq(record, wanted)
                    || seen.insert(Arc::as_ptr(record))
                        && record.fields().iter().any(|field| search(&field.ty, wanted, seen))
            }
            _ => false,
        }
    }
    search(ty, record, &mut HashSet::new())
}

/// Whether a value of type `ty` is a `record`, or has one among its own bytes.
pub fn holds(ty: &Type, record: &Arc<Record>) -> bool {
    let own = ty.cell().as_record();
    own.is_some_and(|own| Arc::ptr_eq(own, record) || own.fields().iter().any(|field| holds(&field.ty, record)))
}

pub struct Retype {
    old: Arc<Record>,
    fields: Vec<Field>,
    records: RefCell<HashMap<*const Record, Arc<Record>>>,
    vars: RefCell<BTreeMap<Var, Var>>,
}

impl Retype {
    /// `fields` are written with the old types.
    pub fn new(old: &Arc<Record>, fields: Vec<Field>) -> Self {
        Self { old: old.clone(), fields, records: RefCell::default(), vars: RefCell::default() }
    }

    pub fn record(&self, old: &Arc<Record>) -> Arc<Record> {
        if let Some(new) = self.records.borrow().get(&Arc::as_ptr(old)) {
            return new.clone();
        }
        let new = Arc::new(Record { tag: old.tag.clone(), is_union: old.is_union, fields: Default::default() });
        self.records.borrow_mut().insert(Arc::as_ptr(old), new.clone());
        let fields = if Arc::ptr_eq(old, &self.old) { &self.fields } else { old.fields() };
        new.fields
            .get_or_init(|| fields.iter().map(|field| Field { ty: self.ty(&field.ty), ..field.clone() }).collect());
        new
    }

    fn ty(&self, ty: &Type) -> Type {
        let kind = match ty.kind() {
            _ if !leads_to(ty, &self.old) => return ty.clone(),
            TypeKind::Pointer(inner) => TypeKind::Pointer(self.ty(inner)),
            TypeKind::Array(inner, length) => TypeKind::Array(self.ty(inner), length.clone()),
            TypeKind::Record(record) => TypeKind::Record(self.record(record)),
            TypeKind::Function(Signature { result, params, variadic }) => {
                let params = params.iter().map(|param| self.ty(param)).collect();
                TypeKind::Function(Signature { result: self.ty(result), params, variadic: *variadic })
            }
            other => other.clone(),
        };
        let mut new = Type::from(kind);
        (new.qualifiers, new.spelling) = (ty.qualifiers, ty.spelling.clone());
        new
    }

    fn var(&self, var: &Var) -> Var {
        if !leads_to(var.ty(), &self.old) {
            return var.clone();
        }
        let ty = self.ty(var.ty());
        self.vars.borrow_mut().entry(var.clone()).or_insert_with(|| var.derive(var.name(), ty, var.storage())).clone()
    }

    /// The file with the new types, where the structure's `definition` and the sizes of `field` are spelled anew.
    pub fn file(&self, root: &Term, definition: &Term, field: &str) -> Term {
        self.term(root).rewrite(&mut |term| {
            let is_stale =
                term.id() == definition.id() || matches!(term.kind(), Kind::SizeOf(_)) && super::spells(term, field);
            is_stale.then(|| term.with_kind(term.kind().clone()))
        })
    }

    pub fn term(&self, term: &Term) -> Term {
        let vars = |vars: &[Var]| vars.iter().map(|var| self.var(var)).collect();
        let new = term.map_children(|child| self.term(child));
        let kind = match new.kind() {
            Kind::Var(var) => Kind::Var(self.var(var)),
            Kind::Let(var, init) => Kind::Let(self.var(var), init.clone()),
            Kind::SizeOf(ty) => Kind::SizeOf(self.ty(ty)),
            Kind::TypeDef(TypeDef { name, ty }) => Kind::TypeDef(TypeDef { name: name.clone(), ty: self.ty(ty) }),
            Kind::Function(old) => {
                Kind::Function(Function { var: self.var(&old.var), params: vars(&old.params), ..old.clone() })
            }
            Kind::Opaque(old) => {
                Kind::Opaque(Opaque { mentions: vars(&old.mentions), declares: vars(&old.declares), ..old.clone() })
            }
            other => other.clone(),
        };
        new.with_kind(kind).with_type(self.ty(term.ty())).spelled_as(term)
    }
}
