//! A search's steps in plain words.

use optitrust_ast::{Loop, Term};
use optitrust_lower::listed;
use optitrust_search::Alternative;
use optitrust_steps::{Session, StepRecord, Value};
use std::collections::BTreeSet;

/// The start of a step's name, and what it does, for those that leave no mark on a loop.
const PHRASES: [(&str, &str); 15] = [
    ("Loop.to_counted", "made its loops plain counts"),
    ("Loop.elim_counters", "turned running pointers and counters into subscripts"),
    ("Loop.hoist_expr", "moved invariant work out of loops"),
    ("Loop.move_out", "moved invariant work out of loops"),
    ("Arith.reciprocal", "multiplied by a reciprocal in place of a division"),
    ("Flow.to_select", "turned branches into selections"),
    ("Loop.unswitch", "moved a test out of a loop"),
    ("Struct.to_planes", "kept each field of the structures in an array of its own"),
    ("Loop.tile_trapezoids", "tiled the sweeps in time"),
    ("Loop.skew", "skewed a loop"),
    ("Loop.fusion", "fused loops"),
    ("Loop.split_range", "split a loop's range"),
    ("Loop.swap", "reordered loops"),
    ("Loop.reorder", "reordered loops"),
    ("Stencil.", "computed the stages of a pipeline in strips"),
];

/// What the search did after `start`.
pub fn changes(start: &Session, found: &Alternative) -> Vec<String> {
    let records = found.session.records()[start.records().len()..].iter().flat_map(StepRecord::descendants);
    let steps = Vec::from_iter(records.filter(|record| record.refusal.is_none()).map(|record| &record.call));
    let Some(new) = found.session.program().function_named(&found.function) else { return vec![] };
    let loops = |describe: &dyn Fn(&Loop, &str) -> Option<String>| {
        let headers = new.descendants().filter_map(Term::as_loop);
        Vec::from_iter(headers.filter_map(|own| describe(own, own.axes.first().unwrap_or(own.index.source_name()))))
    };
    let marked = |is_marked: fn(&Loop) -> bool| loops(&|own, index| is_marked(own).then(|| format!("`{index}`")));
    let copies = steps.iter().filter(|call| call.name == "Matrix.stage").flat_map(|call| &call.named);
    let copied = copies.filter_map(|(name, value)| text_of(value).filter(|_| name == "var"));
    let sums = new.descendants().filter_map(Term::as_loop).flat_map(|own| &own.mode.reductions);
    let reordered =
        sums.filter(|(_, var)| var.ty().as_float().is_some()).map(|(_, var)| format!("`{}`", var.source_name()));

    let mut lines =
        Vec::from_iter(listed("inlined ", inlined(start, found).iter().map(|name| format!("`{name}`")), ""));
    lines.extend(listed(
        "specialised on ",
        found.shape.values.iter().map(|(name, value)| format!("`{name} == {value}`")),
        "",
    ));
    for (_, phrase) in PHRASES.iter().filter(|(step, _)| steps.iter().any(|call| call.name.starts_with(step))) {
        lines.extend(lines.iter().all(|line| line != phrase).then(|| phrase.to_string()));
    }
    lines.extend(listed("tiled ", loops(&|own, index| (own.by > 1).then(|| format!("`{index}` by {}", own.by))), ""));
    lines.extend(listed("kept blocks of ", copied.map(|name| format!("`{name}`")), " in local copies"));
    lines.extend(listed("unrolled ", marked(|own| own.mode.unroll), ""));
    lines.extend(listed("ran ", marked(|own| own.mode.simd), " in vectors"));
    lines.extend(listed("reordered the reduction into ", reordered, ""));
    lines.extend(listed("shared ", marked(|own| own.mode.parallel.is_some()), " among threads"));
    if lines.is_empty() {
        lines.extend(listed(
            "applied ",
            steps.iter().filter(|call| call.name.contains('.')).map(|call| format!("`{}`", call.name)),
            "",
        ));
    }
    let tests =
        steps.iter().filter(|call| call.name == "Flow.only_when").filter_map(|call| text_of(call.positional.first()?));
    lines.extend(tests.map(|test| format!("left calls to the original code unless `{test}`")));
    lines
}

/// The functions that it called, directly or not, and no longer reaches.
pub fn inlined(start: &Session, found: &Alternative) -> Vec<String> {
    let [before, after] = [start, &found.session].map(|session| {
        let code = session.program().function_named(&found.function).map(|own| session.program().with_callees(own));
        BTreeSet::from_iter(code.iter().flatten().filter_map(Term::as_function).map(|own| own.var.to_string()))
    });
    before.difference(&after).cloned().collect()
}

fn text_of(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { Some(text) } else { None }
}
