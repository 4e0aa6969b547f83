//! `optitrust speedup`.

pub mod job;

use crate::{
    files,
    options::{CacheOptions, Fp, TOLERANCE, non_negative, seconds, start_jobs, vector_bytes, words},
    progress,
    report::Report,
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_project::{Outcome, Request, Scripts, jobs::Licences, report::Ending};
use serde_json::{Value, json};
use std::{
    fs, io,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

#[derive(clap::Args)]
pub struct Args {
    /// The shell command that builds the program. It must compile every source, through $CC, $CXX or `optitrust cc`
    #[arg(long, value_name = "CMD")]
    build: String,
    /// The shell command that runs it on typical data
    #[arg(long, value_name = "CMD")]
    run: String,
    /// Save the change as a unified diff, for `patch -p1` in this folder
    #[arg(long, value_name = "FILE")]
    patch: Option<PathBuf>,
    /// Save the account as a self-contained page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Where each source's script is kept, for `optitrust cc` [default: optitrust/]
    #[arg(long, value_name = "DIR", env = "OPTITRUST_SCRIPTS", hide_env_values = true)]
    scripts: Option<PathBuf>,
    /// The time that it may take [default: 170, or that of 25 builds and runs]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
    /// What may be done to floating-point arithmetic
    #[arg(long, default_value = "strict")]
    fp: Fp,
    /// The error allowed in printed numbers under --fp relaxed, relative to the largest [default: 1e-4]
    #[arg(long, value_name = "X", value_parser = non_negative)]
    tolerance: Option<f64>,
    /// Trust that distinct pointers do not overlap, and drop the run-time test
    #[arg(long)]
    assume_no_alias: bool,
    /// Width of the vector types; 0 gives `#pragma omp simd` alone [default: the build's widest]
    #[arg(long, value_name = "N", value_parser = vector_bytes)]
    vector_bytes: Option<usize>,
    /// Put this command before each run, as in 'srun --exclusive'
    #[arg(long, value_name = "COMMAND")]
    launcher: Option<String>,
    /// Searches at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    args.check()?;
    start_jobs(args.jobs)?;
    let (start, relaxed) = (Instant::now(), args.fp == Fp::Relaxed);
    let found = |what: &str, path: io::Result<PathBuf>| {
        path.and_then(fs::canonicalize).map_err(|error| Diagnostic::unusable(format!("cannot find {what}: {error}")))
    };
    let (project, cache) = (found("the current folder", std::env::current_dir())?, args.cache.folder()?);
    let bar = args.budget.map_or_else(|| progress::spinner(""), |budget| progress::countdown("", budget));
    let request = Request {
        build: args.build.clone(),
        run: args.run.clone(),
        budget: args.budget,
        launcher: words("--launcher", args.launcher.as_deref().unwrap_or_default())?,
        licences: Licences { relaxed, assume_no_alias: args.assume_no_alias, vector_bytes: args.vector_bytes },
        tolerance: relaxed.then_some(args.tolerance.unwrap_or(TOLERANCE)),
        scripts: Scripts::new(args.scripts.as_deref()),
        project,
        cache: found("the cache", Ok(cache))?,
        executable: found("this program", std::env::current_exe())?,
        wants_roofline: args.report.is_some(),
        progress: &|phase| progress::say(&format!("[{:4.0} s] {phase}", start.elapsed().as_secs_f64())),
    };
    let outcome = optitrust_project::speedup(&request)?;
    drop(bar);
    args.deliver(outcome, report)
}

impl Args {
    /// Fails before any work if an output cannot be written.
    fn check(&self) -> Result<()> {
        if self.tolerance.is_some() && self.fp == Fp::Strict {
            return Err(Diagnostic::unusable("--tolerance needs --fp relaxed"));
        }
        if self.patch.as_ref().zip(self.report.as_ref()).is_some_and(|(patch, page)| files::is_same_file(patch, page)) {
            return Err(Diagnostic::unusable("--patch and --report name the same file").help("choose another name"));
        }
        let folder = self.scripts.as_deref().unwrap_or(Path::new("optitrust"));
        if let Some(file) = folder.ancestors().find(|path| path.is_file()) {
            return Err(Diagnostic::unusable(format!("cannot keep scripts in {}: it is a file", file.display()))
                .help("name a folder with --scripts"));
        }
        for path in self.patch.iter().chain(&self.report) {
            if optitrust_c::is_cpp(path)
                || path.extension().is_some_and(|extension| extension == "c" || extension == "h")
            {
                return Err(Diagnostic::unusable(format!("cannot write {}: it is named as a source", path.display()))
                    .help("choose another name"));
            }
            files::check_writable(path)?;
        }
        Ok(())
    }

    fn deliver(&self, Outcome { account, patch, scripts, stale_scripts }: Outcome, report: &mut Report) -> Result<()> {
        report.print(account.text());
        if let Value::Object(fields) = json!(account) {
            fields.into_iter().for_each(|(name, value)| report.field(&name, value));
        }
        report.field("changed", !scripts.is_empty());
        // A run that was cut short with nothing knows no better than the one before it.
        let is_informed = account.ending == Ending::Finished || !scripts.is_empty();
        let is_wanted = |path: &&PathBuf| is_informed || !path.exists();
        self.patch.iter().filter(is_wanted).for_each(|path| report.save(path, patch.clone()));
        self.report.iter().filter(is_wanted).for_each(|path| report.save(path, account.page(&self.run)));
        for (path, script) in &scripts {
            let created = fs::create_dir_all(path.with_file_name(""));
            created.map_err(|error| Diagnostic::unusable(format!("cannot write {}: {error}", path.display())))?;
            report.save(path, script.as_str());
        }
        for path in stale_scripts.iter().filter(|_| is_informed) {
            report.note(format!("{} is removed: an earlier run wrote it, and its source now stays", path.display()));
            report.remove(path);
        }
        if !scripts.is_empty() {
            let quoted = |path: &Path| shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
            let folder = self.scripts.iter().map(|folder| format!(" --scripts {}", quoted(folder))).collect::<String>();
            let patch =
                self.patch.iter().map(|path| format!(", or run `patch -p1 < {}`", quoted(path))).collect::<String>();
            report.print(format!(
                "\nTo use the changes, put `optitrust cc{folder}` before the build's compiler{patch}.\n"
            ));
        }
        Ok(())
    }
}
