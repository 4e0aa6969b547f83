//! Steps as coloured text. The caller strips the colours where they are not wanted.

use crate::matches;
use anstyle::{AnsiColor, Style};
use optitrust_steps::{StepKind, StepRecord};
use similar::{ChangeTag, TextDiff};

const HEADING: Style = Style::new().bold();
const ASIDE: Style = AnsiColor::Cyan.on_default();
const MATCH: Style = AnsiColor::Yellow.on_default().invert();

/// The place and the call, why the step is correct, and a unified diff.
pub fn step_diff(record: &StepRecord) -> String {
    if record.kind == StepKind::Show {
        return step_matches(record);
    }
    let mut text = heading(record, "");
    let mut reasons: Vec<&String> = vec![];
    for reason in record.descendants().flat_map(|part| &part.reasons) {
        if record.kind != StepKind::Big && !reasons.contains(&reason) {
            text += &painted(ASIDE, &format!("because {reason}"));
            reasons.push(reason);
        }
    }
    text.extend(record.trusted.iter().map(|argument| painted(MATCH, &format!("trusted: {argument}"))));
    let [before, after] = [record.before(), record.after()].map(|program| program.unit().preview(program.root()));
    if before == after {
        return text + "the code does not change\n";
    }
    for hunk in TextDiff::from_lines(&before, &after).unified_diff().iter_hunks() {
        text += &painted(ASIDE, &hunk.header().to_string());
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Delete => AnsiColor::Red.on_default(),
                ChangeTag::Insert => AnsiColor::Green.on_default(),
                ChangeTag::Equal => Style::new(),
            };
            text += &painted(style, &format!("{}{}", change.tag(), change.value().trim_end_matches(['\r', '\n'])));
        }
    }
    text
}

/// The lines that `show` matched, with carets under a match that is only part of its line.
pub fn step_matches(record: &StepRecord) -> String {
    let count = record.shown.len();
    let mut text = heading(record, &format!(": {count} {}", if count == 1 { "match" } else { "matches" }));
    let (program, ranges) = matches::highlighted(record);
    for (runs, number) in matches::by_line(&program, &ranges).zip(1..) {
        if !runs.iter().any(|(_, is_match)| *is_match) {
            continue;
        }
        let styled = runs
            .iter()
            .map(|(run, is_match)| if *is_match { format!("{MATCH}{}{MATCH:#}", plain(run)) } else { plain(run) });
        text += &format!("{number:4} | {}\n", styled.collect::<String>());
        if runs.iter().any(|(run, is_match)| !is_match && !run.trim_matches([' ', '\t', ';']).is_empty()) {
            let under = |&(run, is_match): &(&str, bool)| {
                run.chars()
                    .map(|letter| {
                        if letter == '\t' {
                            letter
                        } else if is_match {
                            '^'
                        } else {
                            ' '
                        }
                    })
                    .collect::<String>()
            };
            text += &format!("     | {}\n", runs.iter().map(under).collect::<String>().trim_end());
        }
    }
    text
}

fn heading(record: &StepRecord, rest: &str) -> String {
    let place = record.spans.first().map(|span| format!("{span}: ")).unwrap_or_default();
    painted(HEADING, &format!("{place}{}{rest}", record.line()))
}

fn painted(style: Style, line: &str) -> String {
    format!("{style}{}{style:#}\n", plain(line))
}

/// The user's text must not steer the terminal.
fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\t', "\u{fffd}")
}
