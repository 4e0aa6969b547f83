//! `explore(sketch, target)`: a search as one step of a script.

use optitrust_ast::{Result, SourceFile, Span};
use optitrust_search::{Cpu, Settings, sketch::Sketch};
use optitrust_steps::{Args, Call, Param, ParamType, Session};

const PARAMS: &[Param] = &[
    Param::required("sketch", ParamType::Text),
    Param::optional("target", ParamType::Target, "None"),
    Param::optional("function", ParamType::Text, "None"),
];

/// `place` is the script's call.
///
/// Returns whether the code already had the shape.
pub fn explore(session: &mut Session, call: Call, place: Option<Span>) -> Result<bool> {
    let args = Args::bind(&call, PARAMS).map_err(|error| error.context("`explore`"))?;
    let (text, function): (String, Option<String>) = (args.get("sketch")?, args.get("function")?);
    // Messages point into the script if it spells the sketch out.
    let in_script = place.and_then(|place| {
        let start = place.start + place.text().find(&text)?;
        Some(Span::new(&place.file, start..start + text.len()))
    });
    let sketch =
        in_script.map_or_else(|| Sketch::parse(&SourceFile::new("sketch", text)), |span| Sketch::parse_span(&span))?;
    let settings = Settings::new(Cpu::of(session.program()), crate::parse_target);
    let settings = Settings { function: function.as_deref(), within: args.get("target")?, ..settings };
    optitrust_search::explore(session, call, &sketch, &settings)
        .map(|found| found.first().is_some_and(|best| best.is_unchanged))
}
