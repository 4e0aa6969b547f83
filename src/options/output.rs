//! Where a transformed program, its script and its trace go.

use crate::{files, report::Report};
use optitrust_ast::{Diagnostic, Result, SourceFile};
use optitrust_project::patch;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// Write the C here, not to standard output
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub code: Option<PathBuf>,
    /// Save the steps as a script that `replay` turns into the same bytes
    #[arg(long = "script", value_name = "FILE")]
    pub saved_script: Option<PathBuf>,
    /// Save every step as a self-contained page, also after a refusal
    #[arg(long, value_name = "FILE.html")]
    pub trace: Option<PathBuf>,
    /// For a unified diff, which takes the place of the C on standard output.
    #[arg(skip)]
    pub patch: Option<PathBuf>,
}

impl OutputOptions {
    /// Fails before any work if an output cannot be written, or would overwrite another output or an input. Only the
    /// C may replace `input`. `read` are the command's other inputs, and `also_written` is its own output, if any.
    pub fn check(&self, report: &Report, input: &Path, read: &[&Path], also_written: Option<&Path>) -> Result<()> {
        if self.patch.is_some() {
            patch::path_in_project(input)?;
        }
        if report.is_json() && self.code_file().is_none() && (self.patch.is_none() || self.code.is_some()) {
            return Err(Diagnostic::unusable("--json takes standard output, so the C needs -o FILE"));
        }
        let mut taken: Vec<_> = read.iter().map(|path| (*path, "an input")).collect();
        let outputs = [
            self.code_file(),
            self.saved_script.as_deref(),
            self.trace.as_deref(),
            self.patch.as_deref(),
            also_written,
        ];
        for output in outputs {
            if let Some(path) = output {
                if let Some((_, role)) = taken.iter().find(|(other, _)| files::is_same_file(path, other)) {
                    let clash = format!("cannot write {}: it is also {role}", path.display());
                    return Err(Diagnostic::unusable(clash).help("choose another name"));
                }
                files::check_writable(path)?;
                taken.push((path, "another output"));
            }
            taken.insert(0, (input, "the input"));
        }
        Ok(())
    }

    /// Hands over the C and its script, to be written when the command succeeds.
    pub fn deliver(
        &self,
        report: &mut Report,
        input: &SourceFile,
        code: Vec<u8>,
        script: impl FnOnce() -> String,
    ) -> Result<()> {
        if let Some(path) = &self.patch {
            report.save(path, patch::unified(&patch::path_in_project(Path::new(&input.name))?, &input.bytes, &code));
        }
        match self.code_file() {
            Some(path) => {
                report.field("output", path.to_string_lossy());
                report.save(path, code);
            }
            None if self.patch.is_some() && self.code.is_none() => {}
            None => report.print(code),
        }
        if let Some(path) = &self.saved_script {
            report.save(path, script());
        }
        Ok(())
    }

    /// Writes the trace at once, since it is most wanted when a step is refused.
    pub fn save_trace(&self, page: impl FnOnce() -> String) -> Result<()> {
        let Some(path) = &self.trace else { return Ok(()) };
        files::stage(&[(path.clone(), page().into())])?.commit()
    }

    /// `None` if the C goes to standard output.
    pub fn code_file(&self) -> Option<&Path> {
        self.code.as_deref().filter(|path| *path != Path::new("-"))
    }
}
