//! What a loop cannot take with it to other threads: the state that each thread has for itself.

use optitrust_ast::{Diagnostic, Result, Storage, Term, Var};
use optitrust_kernel::{
    Program,
    checks::{environment::first_with_floats, errno},
    site::items_by_id,
};

/// The beginnings of the names of functions whose results differ from thread to thread.
const PER_THREAD: [&str; 8] = [
    "pthread_self",
    "pthread_getspecific",
    "pthread_setspecific",
    "thrd_current",
    "tss_",
    "uselocale",
    "__builtin_frame_address",
    "__builtin_thread_pointer",
];
/// Those that ask about the team, as only code that is written for threads does.
const ABOUT_THE_TEAM: [&str; 4] = ["omp_get_thread_num", "omp_get_num_threads", "omp_get_level", "omp_in_parallel"];
/// Those that the output may call.
const RUNTIME: [&str; 3] = ["omp_get_thread_num", "omp_get_max_threads", "omp_in_parallel"];

/// Refuses a loop that could tell that its iterations run on other threads than its function does.
pub fn check_any_thread(program: &Program, term: &Term) -> Result<()> {
    let code = program.with_callees(term);
    let is_trusted = term.as_loop().is_some_and(|header| header.mode.trusted);
    let is_among = |names: &[&str], var: &Var| {
        var.storage() == Storage::Function && names.iter().any(|name| var.name().starts_with(name))
    };
    for part in code.iter().flat_map(Term::descendants) {
        for var in part.named() {
            let reason = match () {
                () if var.storage() == Storage::ThreadLocal && !(is_trusted && is_inserted(program, &var)) => {
                    format!("`{var}` is another variable in each thread")
                }
                () if errno::is_errno(&var) => "`errno` is another variable in each thread".into(),
                () if is_among(&PER_THREAD, &var) || is_among(&ABOUT_THE_TEAM, &var) && !is_trusted => {
                    format!("`{var}` gives another result in each thread")
                }
                () => continue,
            };
            return Err(Diagnostic::refused(reason)
                .at(part, "used here")
                .help("read its value, or take its address, into a local variable before the loop"));
        }
    }
    if let Some((control, operation)) = program.unit().float_control().zip(first_with_floats(&code)) {
        return Err(control
            .refusal("each thread has its own")
            .at(operation, "this would be computed by other threads"));
    }
    let is_users = term.as_loop().and_then(|header| header.mode.parallel.as_ref()).is_some_and(|it| it.is_users);
    if !is_users && program.unit().forks() {
        return Err(Diagnostic::refused(
            "the program calls `fork`, and OpenMP may hang in a child that starts threads",
        )
        .at(term, "this loop")
        .help("start the children with `posix_spawn`"));
    }
    let mut stand_ins = RUNTIME.iter().filter_map(|name| program.unit().definition(program.unit().global(name)?));
    if let Some(own) = stand_ins.next().filter(|_| !is_users && program.unit().dialect().has_openmp) {
        return Err(Diagnostic::refused("the file defines a function of OpenMP that the threads would need")
            .at(own, "defined here")
            .help("put it under `#ifndef _OPENMP`"));
    }
    errno::refuse_if_read(program, &program.function_around(term.id())?, "starting threads may change it")?;
    crate::stack::arrays_to_move(program, term.child(3)).map(drop)
}

/// Whether a script has added the global. It then has no meaning in the source that other threads could lose.
fn is_inserted(program: &Program, var: &Var) -> bool {
    let source = items_by_id(program.source());
    let mut items = program.root().statements().iter();
    !program.source().mentions(var)
        && items.any(|item| item.declared().contains(var) && !source.contains_key(&item.id()))
}
