//! `optitrust cc`: compiles rewritten texts in the place of some sources, and passes all else through.

mod dependencies;
mod stand_in;

use crate::{Invocation, Script, Scripts, cannot_use, exchange::Exchange, profile::has_probes};
use optitrust_ast::{Diagnostic, Result, Severity};
use std::{
    env,
    ffi::OsString,
    fs,
    io::{self, Write},
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, ExitStatus, Stdio},
};

/// Replays a source's script, for the flags of the command.
pub type Rewrite<'a> = &'a dyn Fn(&Invocation, &Path, &Script) -> Result<Vec<u8>>;

struct Replacement<'a> {
    source: &'a str,
    text: Vec<u8>,
    /// `None` for a text that `speedup` is trying.
    script: Option<Script>,
}

/// Returns how the compiler ended. With nothing to replace, the compiler takes the place of this process.
pub fn launch(command: &[OsString], scripts: &Scripts, rewrite: Rewrite) -> Result<ExitStatus> {
    let words: Option<Vec<String>> = command.iter().map(|word| word.to_str().map(Into::into)).collect();
    let invocation =
        words.zip(env::current_dir().ok()).and_then(|(words, folder)| Invocation::new(&words, &folder).ok());
    if let Some(invocation) = invocation.as_ref().filter(|invocation| !invocation.sources().is_empty()) {
        let exchange = Exchange::of_environment();
        exchange.iter().try_for_each(|exchange| exchange.record(invocation))?;
        match replacements(invocation, scripts, exchange.as_ref(), rewrite) {
            Ok(replacements) if replacements.is_empty() => {}
            Ok(replacements) => return compile(invocation, &replacements, exchange.as_ref()),
            // The compiler explains its own errors best.
            Err(error) if error.severity == Severity::Unusable && !check(invocation)?.success() => {}
            Err(error) => return Err(error),
        }
    }
    let mut compiler = Command::new(&command[0]);
    let error = compiler.args(&command[1..]).exec();
    Err(cannot_run(&compiler, error))
}

fn replacements<'a>(
    invocation: &'a Invocation,
    scripts: &Scripts,
    exchange: Option<&Exchange>,
    rewrite: Rewrite,
) -> Result<Vec<Replacement<'a>>> {
    let mut replacements = vec![];
    for source in invocation.sources() {
        let path = Path::new(source);
        if let Some(text) = exchange.and_then(|exchange| exchange.text_for(path)) {
            replacements.push(Replacement { source, text, script: None });
        } else if let Some(script) = scripts.find(path)?.filter(|script| exchange.is_none() || script.is_users()) {
            replacements.push(Replacement { source, text: rewrite(invocation, path, &script)?, script: Some(script) });
        }
    }
    Ok(replacements)
}

/// The command runs first as it is, so that its warnings and its list of dependencies are exactly the user's.
fn compile(invocation: &Invocation, replacements: &[Replacement], trial: Option<&Exchange>) -> Result<ExitStatus> {
    let lists_dependencies = replacements.iter().any(|own| invocation.dependency_file(own.source).is_some());
    if trial.is_none() || lists_dependencies {
        let status = match trial {
            None => run(invocation.command().stdout(Stdio::null()))?,
            Some(_) => check(invocation)?,
        };
        if !status.success() {
            return Ok(status);
        }
    }
    let folder = optitrust_process::temporary(tempfile::tempdir).map_err(cannot_use(&env::temp_dir()))?;
    // A text on trial may become a patch, which must get past the build's `-Werror`.
    let is_silenced = trial.is_none() || replacements.iter().any(|own| has_probes(&own.text));
    let (mut flags, mut files) = (Vec::from_iter(is_silenced.then(|| "-w".to_owned())), vec![]);
    for (number, Replacement { source, text, .. }) in replacements.iter().enumerate() {
        let stand_in = stand_in::write(Path::new(source), text, &folder.path().join(number.to_string()))?;
        flags.extend(stand_in.flags);
        files.push((*source, stand_in.file));
    }
    let mut command = invocation.command_with(&flags, &files);
    let output = command.stdin(Stdio::inherit()).stdout(Stdio::inherit()).output();
    let output = output.map_err(|error| cannot_run(&command, error))?;
    if !output.status.success() || trial.is_some_and(|exchange| !exchange.is_open()) {
        io::stderr().write_all(&output.stderr).ok();
        for file in replacements.iter().map(|own| invocation.output(own.source)).filter(|file| file.is_file()) {
            fs::remove_file(&file).map_err(cannot_use(&file))?;
        }
    }
    for Replacement { source, script, .. } in replacements {
        if let Some((list, script)) = invocation.dependency_file(source).zip(script.as_ref()) {
            dependencies::add(&list, [&script.path].into_iter().chain(&script.with)).map_err(cannot_use(&list))?;
        }
    }
    Ok(output.status)
}

/// Has the compiler read the sources in silence, which also lists their dependencies.
fn check(invocation: &Invocation) -> Result<ExitStatus> {
    run(invocation.command().args(["-fsyntax-only", "-w"]).stdout(Stdio::null()).stderr(Stdio::null()))
}

fn run(command: &mut Command) -> Result<ExitStatus> {
    command.status().map_err(|error| cannot_run(command, error))
}

fn cannot_run(command: &Command, error: io::Error) -> Diagnostic {
    Diagnostic::unusable(format!("cannot run the C compiler `{}`: {error}", command.get_program().display()))
}
