//! The comment that says what a fast path is.

use optitrust_ast::{Loop, SourceFile, Span, Storage, Term};
use optitrust_kernel::site::Site;

/// The start of the comment, by which a later run knows the function.
pub const SIGNATURE: &str = "/* OptiTrust: ";
const WIDTH: usize = 116;

/// `None` for no items. Each is named once.
pub fn listed(start: &str, items: impl IntoIterator<Item = String>, end: &str) -> Option<String> {
    let mut seen = std::collections::BTreeSet::new();
    let items = Vec::from_iter(items.into_iter().filter(|item| seen.insert(item.clone())));
    let (last, others) = items.split_last()?;
    let others = if others.is_empty() { String::new() } else { others.join(", ") + " and " };
    Some(format!("{start}{others}{last}{end}"))
}

/// What the steps have made of the statements, as far as `lowered` keeps it. `None` if they have no tiles, copies, vectors or threads.
pub fn of(statements: &[Term], lowered: &Term) -> Option<String> {
    let parts = || statements.iter().flat_map(Term::descendants);
    let loops = |describe: &dyn Fn(&Loop, &str) -> Option<String>| {
        let headers = parts()
            .filter(|part| part.descendants().any(|own| own.span().is_some() && own.acts(&|_| false)))
            .filter_map(Term::as_loop);
        Vec::from_iter(headers.filter_map(|own| describe(own, own.axes.first().unwrap_or(own.index.source_name()))))
    };
    let marked = |is_marked: fn(&Loop) -> bool| loops(&|own, index| is_marked(own).then(|| index.to_owned()));
    let is_tiles = |own: &Loop| {
        let mut kept = lowered.descendants().filter_map(Term::as_loop);
        own.by > 1 && kept.any(|other| other.by == own.by && other.axes == own.axes)
    };
    let buffers = parts()
        .flat_map(Term::declared)
        .filter(|var| var.storage() == Storage::Scratch && var.source().span().is_some());
    let phrases = [
        listed("tiles of ", loops(&|own, index| is_tiles(own).then(|| format!("{} {index}", own.by))), ""),
        listed("buffers for ", buffers.map(|var| var.source_name().to_string()), ""),
        listed("", marked(|own| own.mode.simd), " in vectors"),
        listed("", marked(|own| own.mode.parallel.as_ref().is_some_and(|it| !it.is_users)), " on threads"),
    ];
    Some(Vec::from_iter(phrases.into_iter().flatten()).join("; ")).filter(|text| !text.is_empty())
}

/// The function with the summary before the statements of the site.
pub fn added(function: &Term, site: &Site, summary: &str) -> Term {
    let mut statements = site.changed(function).to_vec();
    let mut lines = vec![SIGNATURE.trim_end().to_owned()];
    for phrase in format!("{summary}. */").split_inclusive("; ").map(str::trim_end) {
        match lines.last_mut().filter(|line| line.len() + phrase.len() < WIDTH) {
            Some(line) => *line += &format!(" {phrase}"),
            None => lines.push(format!("   {phrase}")),
        }
    }
    let comment = SourceFile::new("a comment", lines.join("\n").as_str());
    if let Some(first) = statements.first_mut() {
        *first = first.with_notes(|notes| notes.before.push(Span::new(&comment, 0..comment.bytes.len())));
    }
    site.replace(function, site.new_end, statements)
}
