//! Runs the user's program.

use crate::{
    Request,
    builder::{Builder, Programs},
    cannot_use,
    expected::{Outputs, STANDARD_ERROR, STANDARD_OUTPUT},
    folder::{Listing, Stamp},
    profile::Profile,
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_measure::process::{Deadline, Finished};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

/// The lines at the end of a failed command's output that are shown.
const MOST_SHOWN_LINES: usize = 200;

/// Runs `$2` in the folder `$1`, and keeps its output and its time apart from the launcher's and the queue's.
const ON_A_NODE: &str = r#"cd "$1" && start=$(date +%s%N) && { sh -c "$2" > "$0/stdout" 2> "$0/stderr"; status=$?
echo $(($(date +%s%N) - start)) > "$0/time"; exit $status; }"#;

pub struct Runner<'a> {
    request: &'a Request<'a>,
    /// The files that the first run wrote.
    files: Option<Vec<PathBuf>>,
    /// Of the longest run so far. One that takes many times as long hangs.
    longest: Option<Duration>,
}

pub struct Run {
    pub finished: Finished,
    pub outputs: Outputs,
    pub profile: Profile,
    /// The command has made the program again.
    pub has_rebuilt: bool,
}

impl Run {
    pub fn seconds(&self) -> f64 {
        self.finished.elapsed.as_secs_f64()
    }
}

impl<'a> Runner<'a> {
    pub fn new(request: &'a Request) -> Self {
        Self { request, files: None, longest: None }
    }

    /// A run of the user's own code, which must succeed. Probes make it `slowdown` times as slow.
    pub fn run_original(
        &mut self,
        builder: &Builder,
        programs: &Programs,
        slowdown: u32,
        end: Deadline,
    ) -> Result<Run> {
        let run = self.run_within(builder, programs, slowdown, Duration::MAX, end)?;
        self.longest = self.longest.max(Some(run.finished.elapsed));
        if run.finished.succeeded() { Ok(run) } else { Err(failure("the run", &self.request.run, &run.finished)) }
    }

    pub fn run(&mut self, builder: &Builder, programs: &Programs, deadline: Deadline) -> Result<Run> {
        let limit = self.longest.filter(|_| self.request.launcher.is_empty());
        self.run_within(
            builder,
            programs,
            1,
            limit.map_or(Duration::MAX, |it| 5 * it + Duration::from_secs(5)),
            deadline,
        )
    }

    fn run_within(
        &mut self,
        builder: &Builder,
        programs: &Programs,
        slowdown: u32,
        limit: Duration,
        deadline: Deadline,
    ) -> Result<Run> {
        let (installed, folder) = (builder.install(programs)?, builder.folder().join("run"));
        fs::remove_dir_all(&folder).ok();
        fs::create_dir(&folder).map_err(cannot_use(&folder))?;
        let before = self.files.is_none().then(|| self.listing());
        let mut finished = builder.supervise(&self.command(&folder, slowdown), limit, deadline)?;
        if !self.request.launcher.is_empty() {
            self.read_from_node(&folder, &mut finished)?;
        }
        if let Some(before) = before {
            let mut written = self.listing().written_since(&before);
            written.retain(|file| !builder.written.contains(file) || installed.iter().all(|own| own.0 != *file));
            self.files = Some(written);
        }
        let mut outputs = Outputs::from([
            (STANDARD_OUTPUT.into(), finished.stdout.clone()),
            (STANDARD_ERROR.into(), finished.stderr.clone()),
        ]);
        for file in self.files.iter().flatten() {
            let name = Path::new(".").join(file.strip_prefix(&self.request.project).unwrap_or(file));
            outputs.extend(fs::read(file).map(|bytes| (name, bytes)));
        }
        let has_rebuilt = installed.iter().any(|(path, stamp)| Stamp::of(path) != *stamp);
        let profile = Profile::read(&fs::read_to_string(folder.join("profile")).unwrap_or_default());
        Ok(Run { finished, outputs, profile, has_rebuilt })
    }

    /// Has the next run find anew which files the program writes.
    pub fn forget_files(&mut self) {
        self.files = None;
    }

    fn command(&self, folder: &Path, slowdown: u32) -> Command {
        let words = Vec::from_iter(self.request.launcher.iter().map(String::as_str).chain(["env"]));
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).arg(format!("OPTITRUST_PROFILE={}", folder.join("profile").display()));
        command.arg(format!("OPTITRUST_SLOWDOWN={slowdown}")).args(["sh", "-c"]);
        if !self.request.launcher.is_empty() {
            command.arg(ON_A_NODE).arg(folder).arg(&self.request.project);
        }
        command.arg(&self.request.run);
        command
    }

    fn read_from_node(&self, folder: &Path, finished: &mut Finished) -> Result<()> {
        let time = fs::read_to_string(folder.join("time")).ok().and_then(|text| text.trim().parse().ok());
        let Some(nanoseconds) = time else {
            return Err(failure("the launcher", &self.request.launcher.join(" "), finished)
                .help("it must run the command that follows it, on a machine that shares the project and the cache"));
        };
        finished.elapsed = Duration::from_nanos(nanoseconds);
        [finished.stdout, finished.stderr] =
            ["stdout", "stderr"].map(|name| fs::read(folder.join(name)).unwrap_or_default());
        Ok(())
    }

    /// The project, and any file outside it that the command names.
    fn listing(&self) -> Listing {
        let words = shlex::split(&self.request.run).unwrap_or_default();
        let named = words.iter().map(|word| word.rsplit(['=', '>']).next().unwrap_or(word));
        let files = named.filter_map(|word| Path::new(word).canonicalize().ok()).filter(|path| path.is_file());
        Listing::new(&Vec::from_iter(files.chain([self.request.project.clone()])), &self.request.cache)
    }
}

/// Shows what the command itself said.
pub fn failure(what: &str, command: &str, finished: &Finished) -> Diagnostic {
    let how = match finished.status {
        Some(status) => format!("ended with {status}"),
        None => "did not end".into(),
    };
    let mut message = format!("{what}, `{command}`, {how}");
    for stream in [&finished.stdout, &finished.stderr] {
        let text = String::from_utf8_lossy(stream);
        let lines = Vec::from_iter(text.lines());
        message.extend(lines[lines.len().saturating_sub(MOST_SHOWN_LINES)..].iter().map(|line| format!("\n{line}")));
    }
    Diagnostic::unusable(message)
}
