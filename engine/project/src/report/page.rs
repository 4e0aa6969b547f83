//! The account as one HTML page that needs no other file and runs no script. The template escapes all text.

use super::{Account, Entry, File, roofline, text::duration};
use serde_json::{Value, json};

#[derive(serde::Serialize)]
struct Page {
    #[serde(flatten)]
    page: Value,
    roofline: Option<roofline::Plot>,
}

impl Account {
    pub fn page(&self, run: &str) -> String {
        let page = json!({
            "run": run,
            "headline": self.headline(),
            "remarks": Vec::from_iter(self.remarks().iter().map(|remark| pieces(remark))),
            "bars": self.bars(),
            "functions": Vec::from_iter(self.functions.iter().map(card)),
            "files": Vec::from_iter(self.files.iter().map(diff)),
            "style": include_str!("page.css"),
        });
        // JSON's numbers would reach the template as text.
        let roofline = self.machine.map(|machine| roofline::plot(&machine, &self.functions));
        let html = minijinja::Environment::new().render_named_str(
            "page.html",
            include_str!("page.html"),
            minijinja::value::Serde(&Page { page, roofline }),
        );
        html.expect("the template is valid")
    }

    /// The run's time by function, in percent of the original's. The second bar is as long as was measured.
    fn bars(&self) -> Vec<Value> {
        let Some(before) = self.seconds_before else { return vec![] };
        let rest = (1.0 - self.functions.iter().map(|entry| entry.share).sum::<f64>()).max(0.0);
        let bar = |title: &str, seconds: f64, share: fn(&Entry) -> f64| {
            let scale = seconds / before / (rest + self.functions.iter().map(share).sum::<f64>());
            let part = |name: &str, colour: String, share: f64| {
                let (percent, time) = (format!("{:.2}", 100.0 * share * scale), duration(before * share * scale));
                json!({ "name": name, "colour": colour, "percent": percent, "time": time, "is_wide": share * scale > 0.08 })
            };
            let parts = self
                .functions
                .iter()
                .enumerate()
                .map(|(at, own)| part(&own.function, format!("c{}", at % 8), share(own)));
            let parts = Vec::from_iter(parts.chain([part("the rest", "rest".into(), rest)]));
            json!({ "title": title, "time": duration(seconds), "parts": parts })
        };
        let after = self.seconds_after.map(|after| bar("after", after, |entry| entry.share_after));
        [bar("before", before, |entry| entry.share)].into_iter().chain(after).collect()
    }
}

/// Every second piece is code.
fn pieces(text: &str) -> Vec<String> {
    text.split('`').map(String::from).collect()
}

fn card(entry: &Entry) -> Value {
    let line = |(heading, text): (&str, String)| json!({ "heading": heading, "pieces": if heading == "at" { vec![String::new(), text] } else { pieces(&text) } });
    json!({
        "name": entry.function, "place": entry.place(), "share": entry.shares(),
        "verdict": entry.verdict(), "is_changed": entry.obstacle.is_none(),
        "lines": Vec::from_iter(entry.lines().into_iter().map(line)),
    })
}

fn diff(file: &File) -> Value {
    let kind = |line: &str| match line.as_bytes().first() {
        Some(b'+') => "added",
        Some(b'-') => "removed",
        Some(b'@') => "hunk",
        _ => "kept",
    };
    let lines = Vec::from_iter(file.diff.lines().skip(2).map(|line| (kind(line), line)));
    let count = |kind: &str| lines.iter().filter(|line| line.0 == kind).count().to_string();
    json!({ "path": file.path, "script": file.script, "added": count("added"), "removed": count("removed"), "lines": lines })
}
