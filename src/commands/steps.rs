//! `optitrust steps`.

use crate::report::Report;
use optitrust_ast::{Diagnostic, Result};
use optitrust_c::Request;
use optitrust_kernel::{Options, Program};
use optitrust_script::{Host, Settings};
use optitrust_steps::{Session, Step, catalog, target::FORMS};
use serde_json::json;
use std::{path::Path, sync::Arc};

#[derive(clap::Args)]
pub struct Args {
    /// The transformation to explain, such as Loop.tile; or a module, or a constraint such as cFor
    name: Option<String>,
    /// Print the manual's pages of all steps and constraints
    #[arg(long, conflicts_with = "name")]
    markdown: bool,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let name = args.name.unwrap_or_default();
    let mut steps = catalog::steps();
    steps.retain(|step| name.is_empty() || step.name == name || module(step) == name);
    report.field("steps", steps.iter().map(|step| as_json(step)).collect::<Vec<_>>());
    if let Some(form) = FORMS.iter().find(|form| form.name == name) {
        report.print(format!("{}\n\nIn a target: {}.\n", form.signature(), form.summary));
    } else if args.markdown {
        report.print(manual(&steps));
    } else if steps.is_empty() || name.contains('.') {
        report.print(explanation(catalog::find(&name)?));
    } else {
        let width = steps.iter().map(|step| step.name.len()).max().unwrap_or_default();
        steps.iter().for_each(|step| report.print(format!("{:width$}  {}\n", step.name, first_sentence(step.summary))));
    }
    Ok(())
}

fn module(step: &Step) -> &str {
    step.name.split('.').next().unwrap_or_default()
}

fn first_sentence(text: &str) -> &str {
    text.split_inclusive(". ").next().unwrap_or_default().trim_end()
}

fn kind(step: &Step) -> &'static str {
    if step.is_basic() { "basic" } else { "combined" }
}

fn as_json(step: &Step) -> serde_json::Value {
    json!({
        "name": step.name, "kind": kind(step), "signature": step.signature(), "summary": step.summary,
        "condition": step.condition, "example": { "c": step.example.c, "script": step.example.script },
    })
}

/// The parameters that take one of a few constants, with those constants.
fn choices(step: &Step) -> String {
    let params = step.params.iter().filter(|param| !param.ty.constants().is_empty());
    params.map(|param| format!(" `{}` is {}.", param.name, param.ty)).collect()
}

fn explanation(step: &Step) -> String {
    let indented = |text: &str| text.lines().map(|line| format!("    {line}\n")).collect::<String>();
    let result = example_result(step).map(|code| format!("\ngives\n\n{}", indented(&code))).unwrap_or_default();
    format!(
        "{}\n\n{}{}\n\nCondition: {}\n\nExample: on\n\n{}\nthe script\n\n{}{result}",
        step.signature(),
        step.summary,
        choices(step),
        step.condition,
        indented(step.example.c),
        indented(step.example.script),
    )
}

/// The example's code after its script and before the last pass; `None` without a C compiler.
fn example_result(step: &Step) -> Option<String> {
    let folder = optitrust_process::temporary(tempfile::tempdir).ok()?;
    std::fs::write(folder.path().join("example.c"), step.example.c).ok()?;
    std::fs::write(folder.path().join("optitrust.h"), crate::input::HEADER).ok()?;
    let example = folder.path().join("example.c");
    let mut build = Request { environment_cc: std::env::var("CC").ok(), ..Request::default() }.build(&example).ok()?;
    build.search(folder.path());
    let unit = optitrust_c::load(&example, &build).ok()?;
    let mut session = Session::new(Program::new(Arc::new(unit), Options::default()));
    let script = optitrust_ast::SourceFile::new("example.star", step.example.script);
    optitrust_script::run(&script, &mut session, &Settings::default(), &Silent).result.ok()?;
    Some(session.program().unit().preview(session.program().root()))
}

struct Silent;

impl Host for Silent {
    fn read(&self, path: &Path) -> Result<Arc<optitrust_ast::SourceFile>> {
        Err(Diagnostic::unusable(format!("an example cannot load {}", path.display())))
    }
}

fn manual(steps: &[&Step]) -> String {
    let mut page = String::from(
        "# Steps\n\n\
         <!-- Made by `optitrust steps --markdown > docs/steps.md`. -->\n\n\
         A basic step checks its condition and edits the code. A combined step only calls other steps. Any step takes\n\
         `trust=\"why it holds\"`. [Scripts](scripts.md) explains the language and targets, and `optitrust steps NAME`\n\
         also prints the result of a step's example.\n\n\
         | module | steps |\n| --- | --- |\n",
    );
    let modules = || steps.chunk_by(|a, b| module(a) == module(b));
    for group in modules() {
        let link = |step: &&Step| {
            format!("[{}](#{})", &step.name[module(step).len() + 1..], step.name.to_lowercase().replace('.', ""))
        };
        page += &format!("| `{}` | {} |\n", module(group[0]), group.iter().map(link).collect::<Vec<_>>().join(", "));
    }
    page += "\n## Constraints\n\nAn empty name matches any name. A parameter with the default `[]` is a target that must match in that part.\n\n";
    page += "| constraint | meaning |\n| --- | --- |\n";
    page.extend(FORMS.iter().map(|form| format!("| `{}` | {} |\n", form.signature(), form.summary)));
    for group in modules() {
        page += &format!("\n## {}\n", module(group[0]));
        page.extend(group.iter().map(|step| {
            format!(
                "\n### {}\n\n`{}`, a {} step.\n\n{}{}\n\n**Condition.** {}\n\n```c\n{}\n```\n\n```python\n{}\n```\n",
                step.name,
                step.signature(),
                kind(step),
                step.summary,
                choices(step),
                step.condition,
                step.example.c.trim(),
                step.example.script.trim(),
            )
        }));
    }
    page
}
