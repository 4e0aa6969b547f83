//! What one core of the machine can do, and where each function stands under that roof.

use super::Entry;
use optitrust_c::Build;
use optitrust_measure::process::{self, Deadline};
use serde::{Deserialize, Serialize};
use std::{fs, path::Path, process::Command, time::Duration};

/// The plot's area, within a picture of 640 by 330.
const LEFT: f64 = 50.0;
const TOP: f64 = 10.0;
const WIDTH: f64 = 580.0;
const HEIGHT: f64 = 280.0;

/// The room that a label takes.
const LABEL_WIDTH: f64 = 80.0;
const LABEL_HEIGHT: f64 = 14.0;

/// For each second.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Machine {
    pub float_operations: f64,
    pub cache_bytes: f64,
    pub memory_bytes: f64,
}

/// With the instructions that the build allows.
pub fn measure(build: &Build, launcher: &[String], folder: &Path, deadline: Deadline) -> Option<Machine> {
    let (source, program) = (folder.join("machine.c"), folder.join("machine"));
    fs::write(&source, include_str!("machine.c")).ok()?;
    let mut compile = build.command_for_target();
    compile.args(build.flags().code.iter().filter(|flag| flag.starts_with("-m") && *flag != "-mllvm"));
    compile.args(["-O2", "-std=gnu11", "-ffp-contract=fast", &format!("-DVECTOR_BYTES={}", build.target.vector_bytes)]);
    process::run(compile.arg(source).arg("-o").arg(&program), Duration::MAX, deadline).ok()?;
    let mut words = launcher.iter().map(Path::new).chain([&*program]);
    let finished = process::run(Command::new(words.next()?).args(words), Duration::MAX, deadline).ok()?;
    let text = String::from_utf8_lossy(&finished.stdout);
    let rates = Vec::from_iter(text.lines().next_back()?.split(' ').filter_map(|word| word.parse().ok()));
    let [float_operations, cache_bytes, memory_bytes] = rates.try_into().ok()?;
    Some(Machine { float_operations, cache_bytes, memory_bytes })
}

#[derive(Serialize)]
pub struct Plot {
    across: Vec<Label>,
    up: Vec<Label>,
    roofs: Vec<Roof>,
    points: Vec<Point>,
}

#[derive(Serialize)]
struct Label {
    x: f64,
    y: f64,
    text: String,
}

#[derive(Serialize)]
struct Roof {
    points: String,
    label: Label,
    /// Of the label, in degrees.
    angle: f64,
}

#[derive(Serialize)]
struct Point {
    /// Of its function in the account.
    number: usize,
    label: Label,
    x: f64,
    before: f64,
    after: f64,
}

/// Both axes are logarithmic, and hold the roof's corners and every point.
pub fn plot(machine: &Machine, entries: &[Entry]) -> Plot {
    let placed = entries.iter().enumerate().filter(|(_, entry)| has_point(entry)).filter_map(|(number, entry)| {
        let demand = entry.demand.filter(|it| it.operations > 0.0 && it.bytes > 0.0 && entry.call_seconds > 0.0)?;
        let before = demand.operations / entry.call_seconds;
        let own_gain = entry.change.as_ref().filter(|kept| kept.timed_in.is_empty()).map(|kept| kept.gain);
        let gain = own_gain.unwrap_or(entry.share / entry.share_after.max(1e-12));
        Some((number, demand.operations / demand.bytes, before, before * gain))
    });
    let (placed, peak) = (Vec::from_iter(placed), machine.float_operations);
    let decades = |values: Vec<f64>| {
        let [low, high] =
            [f64::min, f64::max].map(|pick| values.iter().map(|it| it.log10()).reduce(pick).unwrap_or(0.0));
        ((low - 0.1).floor() as i32, (high + 0.15).ceil() as i32)
    };
    let ridges = [machine.cache_bytes, machine.memory_bytes].map(|bytes| peak / bytes);
    let across = decades(placed.iter().map(|it| it.1).chain([ridges[0] / 3.0, ridges[1] * 3.0]).collect());
    let lowest = machine.memory_bytes * 10f64.powi(across.0);
    let up = decades(placed.iter().flat_map(|it| [it.2, it.3]).chain([peak, lowest]).collect());
    let scale = |value: f64, (low, high): (i32, i32)| (value.log10() - f64::from(low)) / f64::from(high - low);
    let x = |intensity: f64| (LEFT + WIDTH * scale(intensity, across)).round();
    let y = |rate: f64| (TOP + HEIGHT * (1.0 - scale(rate, up))).round();

    let (start, end) = (10f64.powi(across.0), 10f64.powi(across.1));
    let slope = |name: &str, bytes: f64| {
        let (from, to) = ((x(start), y(start * bytes)), (x(peak / bytes), y(peak)));
        let text = format!("{name}, {:.0} GB/s", bytes / 1e9);
        let label = Label { x: to.0 - 0.03 * (to.0 - from.0), y: to.1 - 0.03 * (to.1 - from.1), text };
        let angle = (to.1 - from.1).atan2(to.0 - from.0).to_degrees().round();
        Roof { points: format!("{},{} {},{}", from.0, from.1, to.0, to.1), label, angle }
    };
    let top = Roof {
        points: format!("{},{2} {},{2}", x(ridges[0]), x(end), y(peak)),
        label: Label { x: x(end), y: y(peak), text: format!("{:.0} GFLOP/s in float", peak / 1e9) },
        angle: 0.0,
    };
    let power = |exponent: i32| format!("{:.*}", (-exponent).max(0) as usize, 10f64.powi(exponent));
    let point = |&(number, intensity, before, after): &(usize, f64, f64, f64)| {
        let label = Label { x: x(intensity), y: y(after), text: entries[number].function.clone() };
        Point { number, x: label.x, before: y(before), after: label.y, label }
    };
    Plot {
        across: (across.0..=across.1)
            .map(|it| Label { x: x(10f64.powi(it)), y: TOP + HEIGHT, text: power(it) })
            .collect(),
        up: (up.0..=up.1).map(|it| Label { x: LEFT, y: y(10f64.powi(it)), text: power(it - 9) }).collect(),
        roofs: vec![slope("cache", machine.cache_bytes), slope("memory", machine.memory_bytes), top],
        points: with_labels_apart(placed.iter().map(point).collect()),
    }
}

/// Not a function that another's point stands for, nor one that stays and leaves most of its work to others.
fn has_point(entry: &Entry) -> bool {
    entry.inlined_into.is_empty() && (entry.change.is_some() || entry.share_with_callees < 2.0 * entry.share)
}

/// Puts each label to the right of the points near it, and below the labels that are there.
fn with_labels_apart(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a.after.total_cmp(&b.after));
    for at in 0..points.len() {
        let own = &points[at];
        let is_near = |other: &&Point| (other.x - own.x).abs() < LABEL_WIDTH;
        let beside = points.iter().filter(is_near).filter(|other| (other.after - own.after).abs() < 2.0 * LABEL_HEIGHT);
        let x = beside.map(|other| other.x).fold(own.x, f64::max);
        let y = points[..at].iter().filter(is_near).map(|other| other.label.y + LABEL_HEIGHT).fold(own.after, f64::max);
        (points[at].label.x, points[at].label.y) = (x, y);
    }
    points
}
