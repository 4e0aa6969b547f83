//! Fields and cells that `--arg` names, as `s.size`, `p->n` and `dims[0]`.

use crate::{
    kernel::Kernel,
    layout::{Cells, Shape},
    plan::Step,
};
use optitrust_ast::{Term, Type};

/// The way from an object to one of its numbers, and the type of that. `path` is what follows the object's name.
pub fn resolve(kernel: &Kernel, object: usize, path: &str) -> Result<(Vec<Step>, Type), String> {
    let own = &kernel.objects[object];
    let mut walk =
        Walk { kernel, cells: own.cells.clone(), ty: own.var.ty().clone(), steps: vec![Step::Object(object)] };
    let path = path.replace(' ', "").replace("->", "[0].");
    let mut rest = path.as_str();
    while !rest.is_empty() {
        rest = match (rest.strip_prefix('[').and_then(|inside| inside.split_once(']')), rest.strip_prefix('.')) {
            (Some((index, after)), _) => {
                walk.index(index.parse().map_err(|_| format!("`{index}` is not a small whole number"))?)?;
                after
            }
            (_, Some(field)) => {
                let (name, after) = field.split_at(field.find(['.', '[']).unwrap_or(field.len()));
                walk.field(name)?;
                after
            }
            _ => return Err("expected a name, a field or a cell, as in n, p->size or dims[0]".into()),
        };
    }
    walk.steps.push(Step::Store(walk.cells.ty));
    Ok((walk.steps, walk.ty))
}

struct Walk<'a> {
    kernel: &'a Kernel,
    cells: Cells,
    ty: Type,
    steps: Vec<Step>,
}

impl Walk<'_> {
    fn index(&mut self, index: u16) -> Result<(), String> {
        let constant = |length: &Option<Term>| i64::try_from(length.as_ref()?.constant_value()?).ok();
        self.ty = self.ty.element().ok_or("only an array or a pointer has cells")?.clone();
        match &self.kernel.layout.types[self.cells.ty].shape {
            _ if !self.cells.lengths.is_empty() => {
                if constant(&self.cells.lengths.remove(0)).is_none_or(|length| length <= index.into()) {
                    return Err(format!("the array has no cell {index}"));
                }
            }
            Shape::Pointer(target) => {
                self.steps.push(Step::Follow);
                self.cells = target.clone();
            }
            _ => return Err("this pointer leads to no data".into()),
        }
        let row: Option<i64> = self.cells.lengths.iter().map(constant).product();
        self.steps.push(Step::Skip {
            ty: self.cells.ty,
            count: i64::from(index) * row.ok_or("its rows have a variable length")?,
        });
        Ok(())
    }

    fn field(&mut self, name: &str) -> Result<(), String> {
        let layout = &self.kernel.layout;
        let (Shape::Record(members), []) = (&layout.types[self.cells.ty].shape, &self.cells.lengths[..]) else {
            return Err("only a structure has fields".into());
        };
        let number = members
            .clone()
            .find(|member| *layout.members[*member].name == *name)
            .ok_or(format!("there is no field `{name}`"))?;
        let member = &layout.members[number];
        if member.is_bit_field {
            return Err("a bit-field cannot be set; use --driver".into());
        }
        (self.cells, self.ty) = (member.cells.clone(), member.ty.clone());
        self.steps.push(Step::Member(number));
        Ok(())
    }
}
