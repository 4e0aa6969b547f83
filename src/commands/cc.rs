//! `optitrust cc`.

use crate::{account::is_rewritten, commands::replay::Silent, conclude, input::Input, report::Report, safety_net};
use optitrust_ast::{Diagnostic, Result, SourceFile, Term};
use optitrust_kernel::{Options, Program};
use optitrust_project::{Invocation, Script, Scripts, launcher};
use optitrust_steps::Session;
use std::{
    ffi::OsString,
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Args {
    /// Where each source's script is kept [default: optitrust/, in a folder above the source]
    #[arg(long, value_name = "DIR", env = "OPTITRUST_SCRIPTS", hide_env_values = true)]
    scripts: Option<PathBuf>,
    /// The compiler and its arguments
    #[arg(value_name = "COMPILER", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<()> {
    // `CC` and the build's own launcher may both name this program.
    let is_own = |word: &OsString| Path::new(word).file_name().is_some_and(|name| name == "optitrust");
    let mut command = &args.command[..];
    while let [program, verb, rest @ ..] = command
        && is_own(program)
        && verb == "cc"
        && rest.first().is_some_and(|next| !next.as_encoded_bytes().starts_with(b"-"))
    {
        command = rest;
    }
    let status = launcher::launch(command, &Scripts::new(args.scripts.as_deref()), &rewrite)?;
    std::process::exit(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1))
}

fn rewrite(invocation: &Invocation, source: &Path, script: &Script) -> Result<Vec<u8>> {
    let replayed = Input::of_command(invocation, source, &script.with).and_then(|input| {
        if is_patched(&input, script) {
            return Ok(input.unit.source.bytes.clone());
        }
        let (session, code) = replay(&input, &script.file)?;
        safety_net::check(&session, &code, &mut Report::silent())?;
        conclude::report_steps(&session, &mut Report::new(false));
        Ok(code)
    });
    replayed.map_err(|error: Diagnostic| {
        let path = script.path.display();
        error.help(format!("run `optitrust speedup` again, or delete {path} to compile the source as it is"))
    })
}

/// Whether the patch of the run that saved the script has been applied, so that the source has its steps already.
fn is_patched(input: &Input, script: &Script) -> bool {
    let program = Program::new(input.unit.clone(), Options::default());
    let has_steps = |own: &&Term| own.as_function().is_some_and(|function| script.is_saved_for(function.var.name()));
    script.has_made(&input.unit.source.bytes)
        || program.functions().filter(has_steps).any(|own| is_rewritten(&program, own))
}

/// The script sets its own options.
pub fn replay(input: &Input, script: &SourceFile) -> Result<(Session, Vec<u8>)> {
    let options = Options { vector_bytes: input.unit.build().target.vector_bytes, ..Options::default() };
    let mut session = Session::new(Program::new(input.unit.clone(), options));
    optitrust_script::run(script, &mut session, &Default::default(), &Silent).result?;
    let code = optitrust_lower::finish(session.program())?.code;
    Ok((session, code))
}
