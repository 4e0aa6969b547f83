//! The trace: one HTML page that needs no other file.
//!
//! The template escapes all text. The code goes in as JSON, which the page's script puts into text nodes.

mod code;
mod plot;

use crate::matches;
use code::Code;
use optitrust_ast::{Diagnostic, Span, Term};
use optitrust_steps::{Session, StepKind, StepRecord};
use serde::Serialize;

/// Past this many, only the outermost steps are listed.
const MOST_ENTRIES: usize = 3000;

/// The time of the program after one big step.
pub struct Speed {
    pub title: String,
    pub seconds: f64,
}

pub struct Trace<'a> {
    pub session: &'a Session,
    /// The output, or why there is none.
    pub outcome: Result<&'a [u8], &'a Diagnostic>,
    /// The input first.
    pub speeds: &'a [Speed],
}

#[derive(Default, Serialize)]
struct Entry {
    number: usize,
    kind: &'static str,
    title: String,
    places: Vec<Place>,
    reasons: Vec<String>,
    trusted: Option<String>,
    has_trusted_part: bool,
    resources: Vec<String>,
    refusal: Option<Refusal>,
    search: Option<plot::Search>,
    speeds: Vec<plot::Bar>,
    children: Vec<Entry>,
}

#[derive(Serialize)]
struct Place {
    at: String,
    code: String,
    text: String,
}

#[derive(Serialize)]
struct Refusal {
    message: String,
    places: Vec<Place>,
    help: Vec<String>,
}

/// What the page's script needs to draw an entry's code.
#[derive(Serialize)]
struct View {
    before: usize,
    after: usize,
    changes: Vec<[usize; 4]>,
    matched: Vec<usize>,
    /// What is added up to this line is helpers, which stay folded.
    helpers_end: Option<usize>,
}

#[derive(Serialize)]
struct Page<'a> {
    file: &'a str,
    entries: Vec<Entry>,
    data: String,
    style: &'static str,
    script: &'static str,
}

impl Trace<'_> {
    pub fn page(&self) -> String {
        let (records, last) = (self.session.records(), self.session.program());
        let mut builder = Builder { code: Code::new(), views: vec![], line: None };
        let start = builder.code.of_program(records.first().map_or(last, |first| first.before()));
        let end = builder.code.of_program(last);
        let output = self.outcome.map_or(end, |bytes| builder.code.of_text(&String::from_utf8_lossy(bytes)));

        let mut entries =
            vec![Entry { speeds: plot::speeds(self.speeds), ..builder.entry("all", "All steps", start, output) }];
        entries.extend(builder.entries(records, 0));
        let is_told =
            records.iter().flat_map(StepRecord::outermost_steps).last().is_some_and(|last| last.refusal.is_some());
        match self.outcome {
            Ok(_) => entries.push(builder.entry(
                "last",
                "Last pass: guards, buffers, partial tiles and vector types",
                end,
                output,
            )),
            Err(_) if is_told => {}
            Err(error) => {
                entries.push(Entry { refusal: Some(refusal(error)), ..builder.entry("last", "Failure", end, end) })
            }
        }

        let sources = last.source().statements().iter();
        let is_kept = |old: &&Term| last.root().statements().iter().any(|new| new.is(old));
        let first_changed = sources.filter(|old| !is_kept(old)).find_map(Term::span).map(|span| span.line() - 1);
        for view in builder.views.iter_mut().filter(|view| view.after == output && output != end) {
            view.helpers_end = first_changed;
        }
        let data = serde_json::to_string(&(&builder.code.versions, &builder.views)).expect("plain data");
        let page = Page {
            file: &last.unit().source.name,
            entries,
            // In JSON a `<` can only be in a string, and without it nothing can end the script element.
            data: data.replace('<', "\\u003c"),
            style: include_str!("page.css"),
            script: include_str!("page.js"),
        };
        let mut environment = minijinja::Environment::new();
        environment.set_recursion_limit(10_000);
        let html = environment.render_named_str("page.html", include_str!("page.html"), minijinja::value::Serde(&page));
        html.expect("the template is valid")
    }
}

struct Builder {
    code: Code,
    views: Vec<View>,
    /// The last line of the script met, which is also that of the steps inside its step.
    line: Option<Span>,
}

impl Builder {
    fn entry(&mut self, kind: &'static str, title: &str, before: usize, after: usize) -> Entry {
        self.views.push(View {
            before,
            after,
            changes: self.code.changes(before, after),
            matched: vec![],
            helpers_end: None,
        });
        Entry { number: self.views.len() - 1, kind, title: title.to_owned(), ..Entry::default() }
    }

    /// Steps that one call of a user's function made are grouped under it. `depth` such calls are open already.
    fn entries(&mut self, records: &[StepRecord], depth: usize) -> Vec<Entry> {
        let caller = |record: &StepRecord| record.spans.iter().skip(1).nth_back(depth).cloned();
        let groups = records.chunk_by(|a, b| caller(a).is_some() && caller(a) == caller(b));
        let entry = |group: &[StepRecord]| match caller(&group[0]) {
            None => self.step(&group[0]),
            Some(call) => {
                let [before, after] =
                    [&group[0].before(), &group[group.len() - 1].after()].map(|program| self.code.of_program(program));
                let entry = self.entry("combined", &call.first_line().text(), before, after);
                Entry { places: vec![place(&call, "")], ..entry }.with_children(self.entries(group, depth + 1))
            }
        };
        groups.map(entry).collect()
    }

    fn step(&mut self, record: &StepRecord) -> Entry {
        let kind = match record.kind {
            StepKind::Big => "big",
            StepKind::Combined => "combined",
            StepKind::Basic => "basic",
            StepKind::Search => "search",
            StepKind::Show => "show",
        };
        let [before, after] = [record.before(), record.after()].map(|program| self.code.of_program(program));
        // A search's sketch is shown below its title, with its line breaks.
        let has_sketch = record.search.as_ref().is_some_and(|search| !search.sketch.is_empty());
        let title = if has_sketch { record.call.name.clone() } else { record.line() };
        let entry = self.entry(kind, &title, before, after);
        self.line = record.spans.first().cloned().or(self.line.take());
        if record.kind == StepKind::Show {
            let (text, ranges) = matches::highlighted(record);
            let (version, matched) = self.code.of_matches(matches::by_line(&text, &ranges));
            self.views[entry.number] =
                View { before: version, after: version, changes: vec![], matched, helpers_end: None };
        }
        let entry = Entry {
            places: self.line.iter().map(|span| place(span, "")).collect(),
            reasons: record.reasons.clone(),
            trusted: record.trusted.clone(),
            resources: record.resources.clone(),
            refusal: record.refusal.as_ref().map(refusal),
            search: record.search.as_ref().map(plot::search),
            ..entry
        };
        let has_room = record.kind == StepKind::Big || self.views.len() < MOST_ENTRIES;
        entry.with_children(if has_room { self.entries(&record.children, 0) } else { vec![] })
    }
}

impl Entry {
    /// A group is correct for the reasons of its parts, and starts from the resources of the first.
    fn with_children(mut self, children: Vec<Self>) -> Self {
        self.has_trusted_part = self.trusted.is_some() || children.iter().any(|child| child.has_trusted_part);
        if self.kind == "combined" {
            gather(&mut self.reasons, children.iter().flat_map(|child| &child.reasons));
            gather(&mut self.resources, children.iter().take(1).flat_map(|child| &child.resources));
        }
        Self { children, ..self }
    }
}

fn gather<'a>(all: &mut Vec<String>, lines: impl Iterator<Item = &'a String>) {
    for line in lines {
        if !all.contains(line) {
            all.push(line.clone());
        }
    }
}

fn place(span: &Span, text: &str) -> Place {
    let lines = String::from_utf8_lossy(&span.file.bytes);
    let code = lines
        .lines()
        .skip(span.line() - 1)
        .take(span.text().lines().count().clamp(1, 8))
        .collect::<Vec<_>>()
        .join("\n");
    Place { at: format!("{}:{}", span.file.name, span.line()), code, text: text.to_owned() }
}

fn refusal(error: &Diagnostic) -> Refusal {
    let places = error.labels.iter().map(|label| place(&label.span, &label.text)).collect();
    Refusal { message: error.message.clone(), places, help: error.help.clone() }
}
