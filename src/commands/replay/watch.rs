//! `replay --watch`.

use super::{Args, Terminal};
use crate::{
    files::{is_same_file, read_source},
    input::Input,
    progress,
    report::Report,
};
use notify::{RecursiveMode, Watcher};
use optitrust_ast::{Diagnostic, Result};
use optitrust_steps::{Session, StepRecord};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::mpsc,
    time::{Duration, Instant},
};

/// An editor's save is several events, and the file may be missing or empty between them.
const SETTLING: Duration = Duration::from_millis(15);

/// What files held before they were used; `None` if they could not be read.
#[derive(Default)]
struct Snapshot(BTreeMap<PathBuf, Option<Vec<u8>>>);

impl Snapshot {
    fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.0.entry(path).or_insert_with_key(|path| fs::read(path).ok());
        }
    }

    fn renew(&mut self) {
        self.0.iter_mut().for_each(|(path, bytes)| *bytes = fs::read(path).ok());
    }

    fn is_stale(&self) -> bool {
        self.0.iter().any(|(path, bytes)| fs::read(path).ok() != *bytes)
    }
}

#[derive(Default)]
struct Watch {
    scripts: Snapshot,
    sources: Snapshot,
    /// The C, and a session that has run no step.
    loaded: Option<(Input, Session)>,
    earlier: Vec<StepRecord>,
}

/// Returns only if files cannot be watched.
pub fn run(args: &Args, json: bool) -> Result<()> {
    if args.output.code.as_ref().is_some_and(|output| is_same_file(output, &args.input)) {
        return Err(Diagnostic::unusable("--watch cannot write over the input").help("give -o another name"));
    }
    let cannot_watch = |error: notify::Error| Diagnostic::unusable(format!("cannot watch the files: {error}"));
    let (sender, events) = mpsc::channel();
    // Our own reads are events too.
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).map_err(cannot_watch)?;
    let (mut watch, mut watched) = (Watch::default(), vec![]);
    watch.scripts.add([args.script.clone()]);
    watch
        .sources
        .add([args.input.clone()].into_iter().chain(args.compiler.with.clone()).chain(args.steps.rules.clone()));
    loop {
        let (start, mut report) = (Instant::now(), Report::new(json));
        let mut summary = String::new();
        let result = watch.replay(args, &mut report, &mut summary);
        report.conclude(result);
        for folder in watch.folders() {
            if !watched.contains(&folder) {
                watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(cannot_watch)?;
                watched.push(folder);
            }
        }
        progress::say(&format!("{summary}{} ms; watching for changes", start.elapsed().as_millis()));
        while !watch.scripts.is_stale() && !watch.sources.is_stale() {
            events.recv().map_err(|_| Diagnostic::unusable("the files are no longer watched"))?;
            std::thread::sleep(SETTLING);
            events.try_iter().for_each(drop);
        }
    }
}

impl Watch {
    fn replay(&mut self, args: &Args, report: &mut Report, summary: &mut String) -> Result<()> {
        self.scripts.renew();
        if self.sources.is_stale() {
            self.sources.renew();
            (self.loaded, self.earlier) = (None, vec![]);
        }
        let (input, session) = match &mut self.loaded {
            Some(loaded) => loaded,
            None => {
                let input = Input::load(&args.input, args.output.code_file(), &args.compiler)?;
                self.sources.add(input.unit.files().iter().map(|name| PathBuf::from(&**name)));
                let session = args.steps.session(&input)?;
                self.loaded.insert((input, session))
            }
        };
        let (script, mut session, host) = (read_source(&args.script)?, session.clone(), Terminal::default());
        let outcome = args.replay(&script, &mut session, self.earlier.clone(), &host);
        self.scripts.add(host.loaded.take());
        // A run that fails early, as on a typing error, must not lose the steps that it did not reach.
        if outcome.steps_run > 0 {
            self.earlier = session.records().to_vec();
        }
        *summary = format!("{} steps run, {} unchanged, ", outcome.steps_run, outcome.steps_reused);
        args.report(input, &session, outcome, report)
    }

    /// Editors save by renaming, which a watch on the file itself would not survive. A link's target counts too.
    fn folders(&self) -> Vec<PathBuf> {
        let paths = self.scripts.0.keys().chain(self.sources.0.keys());
        let both = paths.flat_map(|path| [std::path::absolute(path), path.canonicalize()]).flatten();
        both.filter_map(|path| path.parent().map(Path::canonicalize)?.ok()).collect()
    }
}
