//! The C or C++ that is compiled after the user's file, so that it sees `static` names too.
//!
//! The user's macros are in force there, so it uses only keywords and names that start with `optitrust_`.

use crate::{
    kernel::{Kernel, Object, Origin},
    layout::{Member, Shape},
};
use optitrust_ast::TypeKind;

/// Calls a function with what the addresses point to, whether its parameters are values or references.
const APPLY: &str = "\
template <class optitrust_T> struct optitrust_cell { typedef optitrust_T *optitrust_address; };
template <class optitrust_T> struct optitrust_cell<optitrust_T &> { typedef optitrust_T *optitrust_address; };
template <class optitrust_R, class... optitrust_P, class... optitrust_A>
static optitrust_R optitrust_apply(optitrust_R (*optitrust_f)(optitrust_P...), optitrust_A... optitrust_a) {
  return optitrust_f(*(typename optitrust_cell<optitrust_P>::optitrust_address)optitrust_a...);
}";

/// The tables that `runtime.c` reads, and the call.
pub fn for_random_data(kernel: &Kernel) -> String {
    let (layout, name, is_cpp) = (&kernel.layout, full_name(kernel), kernel.cpp.is_some());
    let mut lines = prologue(kernel);
    lines.extend(is_cpp.then(|| APPLY.into()));
    let (shared, zeros) = if is_cpp { ("extern \"C\" ", " = {}") } else { ("", "") };
    let types = layout.types.iter().enumerate().map(|(number, ty)| {
        let (kind, first, count) = match &ty.shape {
            Shape::Boolean => (0, 0, 0),
            Shape::Signed => (1, 0, 0),
            Shape::Unsigned => (2, 0, 0),
            Shape::Float => (3, 0, 0),
            Shape::Pointer(target) => (4, target.ty, 0),
            Shape::Record(members) => (5, members.start, members.len()),
            Shape::Opaque => (6, 0, 0),
        };
        format!("{kind}, sizeof(optitrust_type{number}), {first}, {count},")
    });
    lines.push(format!("{shared}const long optitrust_types[] = {{{} 0}};", types.collect::<String>()));

    let (mut members, mut masks) = (String::new(), String::new());
    for (number, Member { record, name, cells, is_bit_field, .. }) in layout.members.iter().enumerate() {
        let (ty, record) = (cells.ty, format!("optitrust_type{record}"));
        if *is_bit_field {
            let (own, field) = ("optitrust_own", format!("optitrust_own.{name}"));
            let mask = match is_cpp {
                true => format!("[] {{ auto {own} = {record}(); {field} = (decltype({field}))-1; return {own}; }}()"),
                false => format!("{{.{name} = -1}}"),
            };
            lines.push(format!("static const {record} optitrust_mask{number} = {mask};"));
            members += &format!("{ty}, 0, sizeof({record}),");
            masks += &format!("(const void *)&optitrust_mask{number},");
        } else {
            members += &format!("{ty}, __builtin_offsetof({record}, {name}), sizeof((({record} *)0)->{name}),");
            masks += "0,";
        }
    }
    lines.push(format!("{shared}const long optitrust_members[] = {{{members} 0}};"));
    lines.push(format!("{shared}const void *const optitrust_masks[] = {{{masks} 0}};"));

    let (mut locations, mut arguments, mut result) = (String::new(), vec![], None);
    for (number, object) in kernel.objects.iter().enumerate() {
        let mut place = object.place.clone().unwrap_or_default();
        if matches!(object.origin, Origin::Argument | Origin::Result) {
            // The union is writable even if the type is `const`.
            let ty = spelling(object);
            lines.push(format!(
                "static union {{ {ty} optitrust_value; char optitrust_byte; }} optitrust_{number}{zeros};"
            ));
            place = format!("optitrust_{number}.optitrust_value");
        }
        let row = [object.cells.ty.to_string(), format!("(long)&{place}"), format!("sizeof {place}")];
        for (column, value) in row.iter().enumerate() {
            locations += &format!("optitrust_objects[{}] = {value};", 3 * number + column);
        }
        match object.origin {
            Origin::Argument if is_cpp && !object.var.is_reference() => arguments.push(format!("(void *)&{place}")),
            Origin::Argument => arguments.push(place),
            Origin::Result => {
                result = Some((spelling(object), if object.var.is_reference() { "&" } else { "" }, place))
            }
            Origin::Global | Origin::Preset => {}
        }
    }
    let (types, members, objects) = (layout.types.len(), layout.members.len(), kernel.objects.len());
    lines.push(format!("{shared}const long optitrust_counts[] = {{{types}, {members}, {objects}}};"));
    lines.push(format!("long optitrust_objects[{}];", 3 * objects + 1));
    lines.push(format!("{shared}void optitrust_locate(void) {{ {locations} }}"));

    // Through a volatile pointer, so that the function is compiled as its callers in other files get it.
    lines.push(format!("static __typeof__({name}) *volatile optitrust_function = {name};"));
    let call = match is_cpp {
        true => format!("optitrust_apply({})", [vec!["optitrust_function".into()], arguments].concat().join(", ")),
        false => format!("optitrust_function({})", arguments.join(", ")),
    };
    let call = result.map_or(call.clone(), |(ty, address, place)| {
        format!("{ty} optitrust_result = ({ty}){address}{call}; __builtin_memcpy((void *)&{place}, &optitrust_result, sizeof {place})")
    });
    lines.push(format!("{shared}void optitrust_call(void) {{ {call}; }}\n"));
    lines.join("\n")
}

/// A wrapper that the linker puts between a driver and the function, for `stopwatch.c` to time.
pub fn for_driver(kernel: &Kernel, symbol: &str) -> String {
    let name = full_name(kernel);
    let of_origin = |origin| kernel.objects.iter().filter(move |object| object.origin == origin);
    let (params, arguments): (Vec<_>, Vec<_>) = (of_origin(Origin::Argument).enumerate())
        .map(|(n, object)| (format!("{} optitrust_{n}", spelling(object)), format!("optitrust_{n}")))
        .unzip();
    let (params, arguments) = (params.join(", "), arguments.join(", "));
    let (result, keep, give) = match of_origin(Origin::Result).next().map(spelling) {
        Some(ty) => (ty.clone(), format!("{ty} optitrust_result = ({ty})"), "optitrust_result"),
        None => ("void".into(), String::new(), ""),
    };
    // References are passed as pointers are, and enumerations as integers.
    let (shared, checks, cast) = match kernel.cpp {
        Some(_) => ("extern \"C\"", "__attribute__((no_sanitize(\"function\")))", format!("({result} (*)({params}))")),
        None => Default::default(),
    };
    let mut lines = prologue(kernel);
    lines.push(format!(
        "{shared} long optitrust_start(void); {shared} void optitrust_stop(long);
        static __typeof__({name}) *volatile optitrust_function = {name};
        {shared} {checks} {result} __wrap_{symbol}({params}) {{
          long optitrust_time = optitrust_start();
          {keep} ({cast}optitrust_function)({arguments});
          optitrust_stop(optitrust_time);
          return {give};
        }}\n"
    ));
    lines.join("\n")
}

fn prologue(kernel: &Kernel) -> Vec<String> {
    let types = kernel.layout.types.iter().enumerate();
    let typedefs = types.map(|(number, ty)| format!("typedef {} optitrust_type{number};", ty.spelling));
    // The declaration gives an `inline` function an address.
    typedefs.chain(kernel.cpp.is_none().then(|| format!("extern __typeof__({0}) {0};", kernel.name))).collect()
}

fn full_name(kernel: &Kernel) -> &str {
    kernel.cpp.as_ref().map_or(&kernel.name, |function| &function.name)
}

/// A type that can be passed for, or returned as, the object's own.
fn spelling(object: &Object) -> String {
    let cell = format!("optitrust_type{}", object.cells.ty);
    match object.var.ty().kind() {
        TypeKind::Other(name) => name.to_string(),
        TypeKind::Vector(_, lanes) => format!("{cell} __attribute__((vector_size({lanes} * sizeof({cell}))))"),
        _ => cell,
    }
}
