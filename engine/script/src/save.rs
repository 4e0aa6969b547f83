//! A session as a script that replays it.

use optitrust_kernel::Options;
use optitrust_steps::{Call, Session, StepKind, StepRecord, catalog};

/// One line for each step, with the options that it ran under. A search is replaced by the steps that it chose.
pub fn script_of(session: &Session) -> String {
    let mut writer = Writer { lines: vec![], options: None };
    session.records().iter().for_each(|record| writer.write(record));
    writer.switch_to(session.program().options());
    writer.lines.iter().map(|line| format!("{line}\n")).collect()
}

struct Writer {
    lines: Vec<String>,
    options: Option<Options>,
}

impl Writer {
    fn write(&mut self, record: &StepRecord) {
        if record.refusal.is_some() {
            return;
        }
        if record.kind != StepKind::Search && catalog::find(&record.call.name).is_ok() {
            self.switch_to(record.before().options());
            return self.lines.push(record.line());
        }
        if record.kind == StepKind::Big {
            self.switch_to(record.before().options());
            self.lines.extend([String::new(), record.call.to_string()]);
        }
        record.children.iter().for_each(|child| self.write(child));
    }

    fn switch_to(&mut self, new: &Options) {
        let old = self.options.replace(new.clone());
        let changed = |read: fn(&Options) -> bool| (read(new) != old.as_ref().is_some_and(read)).then(|| read(new));
        let call = Call::new("options")
            .named("fp", changed(|options| options.relaxed).map(|relaxed| if relaxed { "relaxed" } else { "strict" }))
            .named("assume_no_alias", changed(|options| options.assume_no_alias))
            // The default depends on the machine, so it is always stated.
            .named(
                "vector_bytes",
                old.as_ref().is_none_or(|old| old.vector_bytes != new.vector_bytes).then_some(new.vector_bytes),
            );
        if !call.named.is_empty() {
            self.lines.push(call.to_string());
        }
    }
}
