//! Diagnostics as text and as JSON.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use optitrust_ast::{Diagnostic, Label, Span};
use serde_json::{Value, json};
use std::sync::Arc;

/// Coloured; standard error drops the colours unless it is a terminal. Editors jump to the place on the first line.
pub fn text(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.labels.first().map_or("optitrust".into(), |label| label.span.to_string());
    let mut lines = vec![format!("\x1b[1m{place}: \x1b[91merror:\x1b[39m {}\x1b[0m", diagnostic.message)];
    if !diagnostic.labels.is_empty() {
        let by_file = diagnostic.labels.chunk_by(|a, b| Arc::ptr_eq(&a.span.file, &b.span.file));
        let snippets = by_file.map(snippet);
        lines.push(Renderer::styled().render(&[Group::with_level(Level::ERROR).elements(snippets)]));
    }
    lines.extend(diagnostic.help.iter().map(|advice| format!("\x1b[1mhelp:\x1b[0m {advice}")));
    lines.join("\n")
}

/// The lines of one file that `labels` point at.
fn snippet(labels: &[Label]) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let file = &labels[0].span.file;
    let source = readable(&file.bytes);
    let offset = |byte: usize| source.floor_char_boundary(readable(&file.bytes[..byte]).len());
    let annotations: Vec<_> = (labels.iter().enumerate())
        .map(|(position, Label { span, text })| {
            let kind = if position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(offset(span.start)..offset(span.end)).label((!text.is_empty()).then_some(text))
        })
        .collect();
    Snippet::source(source).path(&file.name).annotations(annotations)
}

fn readable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').into()
}

pub fn json(diagnostic: &Diagnostic) -> Value {
    let label = |Label { span, text }: &Label| {
        let end = Span { start: span.end, ..span.clone() };
        json!({
            "file": span.file.name, "line": span.line(), "column": span.column(),
            "end_line": end.line(), "end_column": end.column(), "text": text,
        })
    };
    let labels: Vec<_> = diagnostic.labels.iter().map(label).collect();
    json!({ "message": diagnostic.message, "labels": labels, "help": diagnostic.help })
}
