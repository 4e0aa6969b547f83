//! The figures of the page, as bars.

use super::Speed;
use optitrust_steps::SearchReport;
use serde::Serialize;

#[derive(Serialize)]
pub struct Bar {
    label: String,
    /// Of the longest bar.
    percent: String,
    value: String,
}

fn bars(rows: Vec<(String, f64, String)>) -> Vec<Bar> {
    let longest = rows.iter().map(|(_, length, _)| *length).fold(f64::MIN_POSITIVE, f64::max);
    rows.into_iter()
        .map(|(label, length, value)| Bar { label, percent: format!("{:.1}", 100.0 * length / longest), value })
        .collect()
}

/// Speeds relative to the first.
pub fn speeds(speeds: &[Speed]) -> Vec<Bar> {
    let row = |speed: &Speed| {
        let ratio = speeds[0].seconds / speed.seconds;
        (speed.title.clone(), ratio, format!("{ratio:.2}×, {:.3} ms", speed.seconds * 1e3))
    };
    bars(speeds.iter().map(row).collect())
}

#[derive(Serialize)]
pub struct Search {
    sketch: String,
    growth: Vec<Bar>,
    candidates: Vec<Candidate>,
}

#[derive(Serialize)]
struct Candidate {
    shape: String,
    cost: String,
    time: Option<String>,
    chosen: bool,
}

pub fn search(report: &SearchReport) -> Search {
    let rounds = report.growth.iter().zip(1..).map(|(size, round)| {
        (format!("round {round}"), size.nodes as f64, format!("{} e-nodes in {} e-classes", size.nodes, size.classes))
    });
    let candidates = report.candidates.iter().map(|candidate| Candidate {
        shape: candidate.shape.clone(),
        cost: format!("{:.3e}", candidate.cost),
        time: candidate.seconds.map(|seconds| format!("{:.3} ms", seconds * 1e3)),
        chosen: candidate.chosen,
    });
    Search { sketch: report.sketch.clone(), growth: bars(rounds.collect()), candidates: candidates.collect() }
}
