//! Each program is printed after edits that keep its meaning, compiled, and must print what it printed before.

mod common;

use common::{Folder, output_of};
use optitrust_ast::{Kind, Term, Type};
use optitrust_c::{Build, Prelude, Unit, load};
use std::{collections::BTreeMap, path::PathBuf};

fn programs() -> Vec<PathBuf> {
    let folder =
        std::env::var("ROUND_TRIP_PROGRAMS").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs").into());
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn edited(unit: &Unit, edit: fn(&Term) -> Term) -> Vec<u8> {
    let root = unit.root.map_children(|item| if item.as_function().is_some() { edit(item) } else { item.clone() });
    unit.print(&root, &Prelude::default())
        .unwrap_or_else(|error| panic!("{}: {error}\n{}", unit.source.name, unit.preview(&root)))
}

fn check(edit: fn(&Term) -> Term) {
    for path in programs() {
        let unit = load(&path, &Build::standard().unwrap()).unwrap();
        let text = edited(&unit, edit);
        let shown = String::from_utf8_lossy(&text);
        println!("{shown}");
        assert!(text != unit.source.bytes, "{} is unchanged", path.display());
        let (folder, include) = (Folder::new(), format!("-I{}", path.parent().unwrap().display()));
        let (before, old_warnings) = output_of(&path, &[]).unwrap();
        let (after, warnings) = output_of(&folder.write("output.c", &text), &[&include]).unwrap();
        assert_eq!(before, after, "{}", path.display());
        assert!(warnings.is_subset(&old_warnings), "{}: {warnings:?}", path.display());
    }
}

/// Adds a statement, so that the function is printed however little else has changed.
fn touched(function: &Term) -> Term {
    let nothing = Term::int(0).cast(&Type::void());
    function.map_children(|body| body.with_statements([body.statements(), std::slice::from_ref(&nothing)].concat()))
}

#[test]
fn marks_change_no_byte() {
    fn marked(term: &Term) -> Term {
        term.map_children(marked).with_notes(|notes| notes.marks.push("mark".into()))
    }
    for path in programs() {
        let unit = load(&path, &Build::standard().unwrap()).unwrap();
        assert!(edited(&unit, marked) == unit.source.bytes, "{}", path.display());
    }
}

#[test]
fn terms_print_without_their_source() {
    fn forgotten(term: &Term) -> Term {
        let term = term.map_children(forgotten);
        let is_tied = matches!(term.kind(), Kind::Opaque(_));
        if is_tied { term } else { term.with_kind(term.kind().clone()).with_span(None, false) }
    }
    check(|function| touched(&function.map_children(forgotten)));
}

#[test]
fn renamed_variables_print_inside_macros() {
    check(|function| {
        let is_fixed = |term: &&Term| matches!(term.kind(), Kind::Opaque(_)) || !term.directives().is_empty();
        let fixed = function.descendants().filter(is_fixed).flat_map(Term::descendants);
        let fixed: Vec<_> = fixed.flat_map(|term| [term.named(), term.declared().to_vec()].concat()).collect();
        let locals =
            function.descendants().flat_map(Term::declared).filter(|var| var.is_automatic() && !fixed.contains(var));
        let renamed = locals.map(|var| (var.clone(), var.renamed(&format!("{var}_new")))).collect();
        touched(&function.replace_vars(&renamed, &BTreeMap::new()))
    });
}

#[test]
fn substituted_operands_get_their_parentheses() {
    fn padded(term: &Term) -> Term {
        match term.as_read() {
            Some(var) if var.ty().same_as(&Type::int()) => {
                Term::binary(optitrust_ast::BinOp::Sub, term.clone(), Term::int(0))
            }
            _ if !term.directives().is_empty() => term.clone(),
            _ => term.map_children(padded),
        }
    }
    check(|function| touched(&padded(function)));
}

#[test]
fn moved_statements_keep_their_notes() {
    fn sunk(term: &Term) -> Term {
        let term = term.map_children(|part| if part.directives().is_empty() { sunk(part) } else { part.clone() });
        let Kind::Seq(statements) = term.kind() else { return term };
        let sink = |it: &Term| {
            if it.as_loop().is_some() { Term::branch(Term::int(1), vec![it.clone()], vec![]) } else { it.clone() }
        };
        term.with_statements(statements.iter().map(sink).collect())
    }
    check(|function| touched(&sunk(function)));
}
