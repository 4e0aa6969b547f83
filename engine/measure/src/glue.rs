//! The C that is compiled after the user's file, so that it sees `static` names too.
//!
//! The user's macros are in force there, so it uses only keywords and names that start with `optitrust_`.

use crate::{
    kernel::{Kernel, Object, Origin},
    layout::{Member, Shape},
};
use optitrust_ast::TypeKind;

/// The tables that `runtime.c` reads, and the call.
pub fn for_random_data(kernel: &Kernel) -> String {
    let (layout, name) = (&kernel.layout, &kernel.name);
    let mut lines = prologue(kernel);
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
    lines.push(format!("const long optitrust_types[] = {{{} 0}};", types.collect::<String>()));

    let (mut members, mut masks) = (String::new(), String::new());
    for (number, Member { record, name, cells, is_bit_field, .. }) in layout.members.iter().enumerate() {
        let (ty, record) = (cells.ty, format!("optitrust_type{record}"));
        if *is_bit_field {
            lines.push(format!("static const {record} optitrust_mask{number} = {{.{name} = -1}};"));
            members += &format!("{ty}, 0, sizeof({record}),");
            masks += &format!("(const void *)&optitrust_mask{number},");
        } else {
            members += &format!("{ty}, __builtin_offsetof({record}, {name}), sizeof((({record} *)0)->{name}),");
            masks += "0,";
        }
    }
    lines.push(format!("const long optitrust_members[] = {{{members} 0}};"));
    lines.push(format!("const void *const optitrust_masks[] = {{{masks} 0}};"));

    let (mut locations, mut arguments, mut result) = (String::new(), vec![], None);
    for (number, object) in kernel.objects.iter().enumerate() {
        let mut place = object.var.name().to_owned();
        if matches!(object.origin, Origin::Argument | Origin::Result) {
            // The union is writable even if the type is `const`.
            let ty = spelling(object);
            lines.push(format!("static union {{ {ty} optitrust_value; char optitrust_byte; }} optitrust_{number};"));
            place = format!("optitrust_{number}.optitrust_value");
        }
        let row = [object.cells.ty.to_string(), format!("(long)&{place}"), format!("sizeof {place}")];
        for (column, value) in row.iter().enumerate() {
            locations += &format!("optitrust_objects[{}] = {value};", 3 * number + column);
        }
        match object.origin {
            Origin::Argument => arguments.push(place),
            Origin::Result => result = Some((spelling(object), place)),
            Origin::Global | Origin::Preset => {}
        }
    }
    let (types, members, objects) = (layout.types.len(), layout.members.len(), kernel.objects.len());
    lines.push(format!("const long optitrust_counts[] = {{{types}, {members}, {objects}}};"));
    lines.push(format!("long optitrust_objects[{}];", 3 * objects + 1));
    lines.push(format!("void optitrust_locate(void) {{ {locations} }}"));

    // Through a volatile pointer, so that the function is compiled as its callers in other files get it.
    lines.push(format!("static __typeof__({name}) *volatile optitrust_function = {name};"));
    let call = format!("optitrust_function({})", arguments.join(", "));
    let call = result.map_or(call.clone(), |(ty, place)| {
        format!("{ty} optitrust_result = ({ty}){call}; __builtin_memcpy((void *)&{place}, &optitrust_result, sizeof {place})")
    });
    lines.push(format!("void optitrust_call(void) {{ {call}; }}\n"));
    lines.join("\n")
}

/// A wrapper that the linker puts between a driver and the function, for `stopwatch.c` to time.
pub fn for_driver(kernel: &Kernel) -> String {
    let name = &kernel.name;
    let of_origin = |origin| kernel.objects.iter().filter(move |object| object.origin == origin);
    let (params, arguments): (Vec<_>, Vec<_>) = (of_origin(Origin::Argument).enumerate())
        .map(|(n, object)| (format!("{} optitrust_{n}", spelling(object)), format!("optitrust_{n}")))
        .unzip();
    let (params, arguments) = (params.join(", "), arguments.join(", "));
    let (result, keep, give) = match of_origin(Origin::Result).next().map(spelling) {
        Some(ty) => (ty.clone(), format!("{ty} optitrust_result = ({ty})"), "optitrust_result"),
        None => ("void".into(), String::new(), ""),
    };
    let mut lines = prologue(kernel);
    lines.push(format!(
        "long optitrust_start(void); void optitrust_stop(long);
        static __typeof__({name}) *volatile optitrust_function = {name};
        {result} __wrap_{name}({params}) {{
          long optitrust_time = optitrust_start();
          {keep} optitrust_function({arguments});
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
    typedefs.chain([format!("extern __typeof__({0}) {0};", kernel.name)]).collect()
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
