//! The names that scripts know: steps, constraints and constants from their tables, and a few functions.

use crate::{
    context::{Context, is_refusal},
    inspect::Matched,
    limits,
    values::{Constant, Constraint, ConstraintFunction, StepModule, TermValue, native, to_call, to_value},
};
use optitrust_ast::{Diagnostic, NodeId, Result};
use optitrust_kernel::Program;
use optitrust_steps::{Args, Call, FromValue, Param, ParamType, Session, Target, catalog, target::FORMS};
use starlark::{
    environment::{Globals, GlobalsBuilder, LibraryExtension},
    eval::{Arguments, Evaluator},
    starlark_module,
    values::{Heap, UnpackValue, Value, list::ListRef, none::NoneType},
};
use std::sync::LazyLock;

const VECTOR_BYTES: [usize; 7] = [0, 8, 16, 32, 64, 128, 256];

static STANDARD: LazyLock<Globals> = LazyLock::new(Globals::standard);

pub fn globals() -> &'static Globals {
    static GLOBALS: LazyLock<Globals> = LazyLock::new(|| {
        use LibraryExtension::{Filter, Map, Partial, Print, StructType};
        let mut builder = GlobalsBuilder::extended_by(&[Filter, Map, Partial, Print, StructType]).with(functions);
        builder.namespace("Target", target_functions);
        for step in catalog::steps() {
            let module = step.name.split('.').next().unwrap_or_default();
            builder.set(module, StepModule(module));
            // Other choices, such as "max", are written as strings, and must not hide Starlark's own names.
            let choices = step.params.iter().flat_map(|param| param.ty.constants());
            for constant in choices.filter(|name| name.starts_with(char::is_uppercase) || **name == "fst") {
                builder.set(constant, Constant(constant));
            }
        }
        for form in FORMS {
            match form.params {
                Some(_) => builder.set(form.name, ConstraintFunction(form.name)),
                None => builder.set(form.name, Constraint(Target::word(form.name))),
            }
        }
        builder.build()
    });
    &GLOBALS
}

#[starlark_module]
fn functions(builder: &mut GlobalsBuilder) {
    fn param<'v>(name: &str, default: Value<'v>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<Value<'v>> {
        let context = Context::of(eval);
        context.declared_parameters.borrow_mut().insert(name.to_owned());
        let Some((_, text)) = context.settings.parameters.iter().rfind(|(set, _)| set == name) else {
            return Ok(default);
        };
        native(parse_like(default, text, eval.heap()).ok_or_else(|| {
            Diagnostic::unusable(format!(
                "--set {name}={text}: the value must be of the type of the default, {}",
                default.get_type()
            ))
        }))
    }

    fn big_step(title: &str, eval: &mut Evaluator) -> starlark::Result<NoneType> {
        native(Context::of(eval).big_step(eval, title)).map(|()| NoneType)
    }

    fn options<'v>(args: &Arguments<'v, '_>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<NoneType> {
        let call = to_call("options", args, eval.heap())?;
        native(set_options(&call, Context::of(eval)).map_err(|error| error.context("`options`"))).map(|()| NoneType)
    }

    fn explore<'v>(args: &Arguments<'v, '_>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<NoneType> {
        let call = to_call("explore", args, eval.heap())?;
        let context = Context::of(eval);
        let place = eval.call_stack_top_location().and_then(|place| context.span(&place));
        let search = |session: &mut Session, call| {
            let at = place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
            if crate::explore::explore(session, call, place)? {
                context.host.inspect(|host| host.print(&format!("note: {at}the code already has this shape")));
            }
            Ok(())
        };
        native(context.step(eval, call, search)).map(|()| NoneType)
    }

    fn show<'v>(target: Value<'v>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<NoneType> {
        let (target, context) = (native(to_target(target))?, Context::of(eval));
        native(context.located(eval, |session| {
            session.show(&target)?;
            let record = session.records().last().and_then(|last| last.outermost_steps().last());
            context.host.zip(record).inspect(|(host, record)| host.show(record));
            Ok(NoneType)
        }))
    }

    /// Whether `steps()` ran without a refusal. If not, what it did is undone.
    fn attempt<'v>(steps: Value<'v>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<bool> {
        let context = Context::of(eval);
        let checkpoint = native(context.with_session(|session| Ok(session.checkpoint())))?;
        match eval.eval_function(steps, &[], &[]) {
            Err(error) if is_refusal(&error) => {
                native(context.with_session(|session| session.restore(checkpoint))).map(|()| false)
            }
            result => result.map(|_| true),
        }
    }

    fn fresh_name<'v>(stem: &str, target: Value<'v>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<String> {
        native(with_program(target, eval, |target, program| {
            Ok(program.fresh_name(stem, target.one_position(program)?.anchor()))
        }))
    }

    /// `multi(cVarDef, ["a", "b"])` matches each of the declarations.
    fn multi<'v>(
        constraint: Value<'v>,
        arguments: &ListRef<'v>,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<Constraint> {
        let each =
            arguments.iter().map(|argument| native(to_value(eval.eval_function(constraint, &[argument], &[])?)));
        let any = native(Target::constraint(&Call::new("cOr").arg(each.collect::<starlark::Result<Vec<_>>>()?)))?;
        native(Target::constraint(&Call::new("cTarget").arg(Target::word("nbMulti").then(any)))).map(Constraint)
    }

    // The papers wrap C text in these. Steps parse it in the scope of their target, so it stays text.
    fn expr<'v>(code: Value<'v>) -> starlark::Result<String> {
        Ok(code.to_str())
    }

    fn lit<'v>(code: Value<'v>) -> starlark::Result<String> {
        Ok(code.to_str())
    }

    fn var<'v>(code: Value<'v>) -> starlark::Result<String> {
        Ok(code.to_str())
    }

    fn stmt<'v>(code: Value<'v>) -> starlark::Result<String> {
        Ok(code.to_str())
    }

    fn range<'v>(args: &Arguments<'v, '_>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<Value<'v>> {
        let (_, standard) = STANDARD.iter().find(|(name, _)| *name == "range").expect("Starlark has `range`");
        args.no_named_args()?;
        let bounds: Vec<_> = args.positions(eval.heap())?.collect();
        let range = eval.eval_function(standard.to_value(), &bounds, &[])?;
        native(limits::check_items(range.length()?.into())).map(|()| range)
    }

    // Named by `limits::CHECKED_PRODUCT`.
    fn _multiply<'v>(left: Value<'v>, right: Value<'v>, heap: Heap<'v>) -> starlark::Result<Value<'v>> {
        for (items, times) in [(left, right), (right, left)] {
            if let (Ok(length), Ok(Some(times))) = (items.length(), i64::unpack_value(times)) {
                native(limits::check_items(times.saturating_mul(length.into())))?;
            }
        }
        left.mul(right, heap)
    }
}

#[starlark_module]
fn target_functions(builder: &mut GlobalsBuilder) {
    fn resolve<'v>(target: Value<'v>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<Vec<TermValue>> {
        native(with_program(target, eval, |target, program| {
            target.resolve(program)?.into_iter().map(|id| matched(program, id)).collect()
        }))
    }

    fn one<'v>(target: Value<'v>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<TermValue> {
        native(with_program(target, eval, |target, program| matched(program, target.resolve_one(program)?)))
    }

    /// Each term is looked up when its turn comes, so it shows what the earlier turns did.
    fn foreach<'v>(
        target: Value<'v>,
        visit: Value<'v>,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<NoneType> {
        for id in native(with_program(target, eval, |target, program| target.resolve(program)))? {
            let term = native(Context::of(eval).with_session(|session| matched(session.program(), id)))?;
            eval.eval_function(visit, &[eval.heap().alloc(term)], &[])?;
        }
        Ok(NoneType)
    }
}

fn to_target(value: Value) -> Result<Target> {
    Target::from_value(&to_value(value)?).ok_or_else(|| {
        Diagnostic::unusable(format!("a target is needed, not a {}", value.get_type()))
            .help("write a list of constraints, such as `[cFor(\"i\")]`")
    })
}

fn with_program<T>(target: Value, eval: &Evaluator, look: impl FnOnce(&Target, &Program) -> Result<T>) -> Result<T> {
    let target = to_target(target)?;
    Context::of(eval).with_session(|session| look(&target, session.program()))
}

fn matched(program: &Program, id: NodeId) -> Result<TermValue> {
    Ok(TermValue(Matched { term: program.term(id)?, root: program.root().clone() }))
}

/// `text` as a value of the type of `default`. The items of a list are separated by commas.
fn parse_like<'v>(default: Value<'v>, text: &str, heap: Heap<'v>) -> Option<Value<'v>> {
    Some(match default.get_type() {
        "int" => heap.alloc(text.parse::<i64>().ok()?),
        "float" => heap.alloc(text.parse::<f64>().ok()?),
        "bool" => match text.to_lowercase().as_str() {
            "true" | "1" => Value::new_bool(true),
            "false" | "0" => Value::new_bool(false),
            _ => return None,
        },
        "list" => {
            let like = ListRef::from_value(default)?.iter().next().unwrap_or_else(Value::new_none);
            let items = text.trim_matches(['[', ']']).split(',').map(str::trim).filter(|item| !item.is_empty());
            heap.alloc(
                items.map(|item| parse_like(like, item.trim_matches(['"', '\'']), heap)).collect::<Option<Vec<_>>>()?,
            )
        }
        "string" => heap.alloc(text),
        _ => text.parse::<i64>().map_or_else(|_| heap.alloc(text), |number| heap.alloc(number)),
    })
}

fn set_options(call: &Call, context: &Context) -> Result<()> {
    const PARAMS: &[Param] = &[
        Param::optional("fp", ParamType::Choice(&["strict", "relaxed"]), "None"),
        Param::optional("assume_no_alias", ParamType::Bool, "None"),
        Param::optional("vector_bytes", ParamType::Int, "None"),
    ];
    let args = Args::bind(call, PARAMS)?;
    let relaxed = args.get::<Option<String>>("fp")?.map(|fp| fp == "relaxed");
    let vector_bytes: Option<usize> = args.get("vector_bytes")?;
    if vector_bytes.is_some_and(|bytes| !VECTOR_BYTES.contains(&bytes)) {
        return Err(Diagnostic::unusable("`vector_bytes` must be 0, or a power of two from 8 to 256"));
    }
    context.with_session(|session| {
        let mut options = session.program().options().clone();
        options.relaxed = context.settings.relaxed.or(relaxed).unwrap_or(options.relaxed);
        options.vector_bytes = context.settings.vector_bytes.or(vector_bytes).unwrap_or(options.vector_bytes);
        options.assume_no_alias = args.get::<Option<bool>>("assume_no_alias")?.unwrap_or(options.assume_no_alias);
        session.set_options(options);
        Ok(())
    })
}
