//! Operations that GNU vectors have no spelling for. Each is a small function, with the instruction under `#if` and
//! portable C beside it, which says what it means. The prover reads the portable C.

use super::lanes::{Lanes, integer, lane_bytes, lane_type};
use optitrust_ast::{BinOp, IntType, Term, Type, TypeKind};
use optitrust_kernel::helpers::PORTABLE;

/// C that sets `r` from `a`, `b` and so on. `@0` is the type of `r`, and `@1` that of `a`.
#[derive(Default)]
struct Instruction {
    name: String,
    says: &'static str,
    portable: String,
    x86: Option<String>,
    /// clang finds the instruction by itself, and would put its operand on the stack.
    is_for_gcc: bool,
    /// For vectors of 16 bytes.
    neon: Option<String>,
    /// For a processor that lacks the instruction, something faster than the portable C.
    otherwise: Option<String>,
    /// The type of `b`, if its operand is an array, or a pointer with other qualifiers.
    pointer: Option<Type>,
}

#[derive(Clone, Copy)]
pub enum Rounding {
    ToEven = 8,
    Down = 9,
    Up = 10,
    ToZero = 11,
}

fn bytes(vector: &Term) -> i128 {
    vector.ty().size().unwrap_or(0)
}

fn is_real(vector: &Term) -> bool {
    lane_type(vector).as_float().is_some()
}

/// One x86 instruction in both of the assemblers' dialects. `operands` are in Intel's order.
fn x86_text(name: &str, operands: &[&str]) -> String {
    let att = operands.iter().rev().map(|own| if own.starts_with('%') { (*own).into() } else { format!("${own}") });
    format!("\"{name} {{{}|{}}}\"", Vec::from_iter(att).join(", "), operands.join(", "))
}

/// The constraint for a register that holds so many bytes.
fn register(bytes: i128) -> &'static str {
    if bytes > 32 { "v" } else { "x" }
}

fn x86_unary(name: &str, a: &Term, immediate: Option<&str>) -> String {
    let (operands, class) = (Vec::from_iter(["%0", "%1"].into_iter().chain(immediate)), register(bytes(a)));
    format!("__asm__({} : \"={class}\"(r) : \"{class}\"(a));", x86_text(name, &operands))
}

fn x86_binary(name: &str, a: &Term) -> String {
    let class = register(bytes(a));
    format!("__asm__({} : \"={class}\"(r) : \"{class}\"(a), \"{class}\"(b));", x86_text(name, &["%0", "%1", "%2"]))
}

fn x86_suffix(vector: &Term) -> &'static str {
    if lane_bytes(vector) == 4 { "ps" } else { "pd" }
}

fn neon(name: &str, a: &Term, operands: usize) -> String {
    let shape = if lane_bytes(a) == 4 { "4s" } else { "2d" };
    let registers = Vec::from_iter((0..=operands).map(|at| format!("%{at}.{shape}"))).join(", ");
    format!("__asm__(\"{name} {registers}\" : \"=w\"(r) : {});", ["\"w\"(a)", "\"w\"(b)"][..operands].join(", "))
}

fn each_lane(count: i128, statement: &str) -> String {
    format!("int lane;\n  for (lane = 0; lane < {count}; lane++) {statement};")
}

/// `r[lane] = function(a[lane], ...)`, with the library's function for the lanes' type.
fn each_call(function: &str, a: &Term, operands: usize) -> String {
    let (suffix, arguments) =
        (if lane_bytes(a) == 4 { "f" } else { "" }, ["a[lane]", "b[lane]"][..operands].join(", "));
    each_lane(bytes(a) / lane_bytes(a), &format!("r[lane] = __builtin_{function}{suffix}({arguments})"))
}

impl Lanes<'_> {
    fn call(&self, instruction: Instruction, result: Type, operands: Vec<Term>) -> Term {
        let mut types =
            Vec::from_iter([result.clone()].into_iter().chain(operands.iter().map(|own| own.ty().unqualified())));
        if let Some(pointer) = instruction.pointer {
            types[2] = pointer;
        }
        let sizes =
            Vec::from_iter(types.iter().filter(|ty| matches!(ty.kind(), TypeKind::Vector(..))).filter_map(Type::size));
        let widest = sizes.iter().copied().max().unwrap_or(0);
        let feature = if widest > 32 { "defined __AVX512BW__ && defined __AVX512DQ__" } else { "defined __AVX2__" };
        let feature = if instruction.is_for_gcc { format!("{feature} && !defined __clang__") } else { feature.into() };
        let branches = [
            instruction.x86.filter(|_| (16..=64).contains(&widest)).map(|code| (feature, code)),
            instruction
                .neon
                .filter(|_| widest == 16)
                .map(|code| ("defined __aarch64__ && defined __ARM_NEON".into(), code)),
            instruction.otherwise.map(|code| ("defined __GNUC__".into(), code)),
        ];
        let mut body = String::new();
        for (test, code) in branches.into_iter().flatten() {
            body +=
                &format!("{} {test} && !defined {PORTABLE}\n  {code}\n", if body.is_empty() { "#if" } else { "#elif" });
        }
        let portable = instruction.portable;
        body = if body.is_empty() { format!("  {portable}\n") } else { format!("{body}#else\n  {portable}\n#endif\n") };
        let params = ["@1 a", "@2 b", "@3 c", "@4 d"][..operands.len()].join(", ");
        let stem = format!("{}_{}", instruction.name, optitrust_c::show_type(operands[0].ty()).replace("const ", ""));
        let zero = if result.is_arithmetic() { "0" } else { "{0}" };
        let body = if result.is_void() { body } else { format!("  @0 r = {zero};\n{body}  return r;\n") };
        let text = format!("/* {} */\nstatic inline @0 $({params}) {{\n{body}}}", instruction.says);
        Term::call(self.helpers.supplied(&stem, text, types), operands).with_type(result)
    }

    /// Not zero if some lane of the mask is on.
    pub fn any(&self, mask: Term) -> Term {
        let x86 = match bytes(&mask) {
            64 => format!(
                "__asm__({} \"\\n\\t\" {} : \"=r\"(r) : \"v\"(a) : \"k1\");",
                "\"vpmovd2m {%1, %%k1|k1, %1}\"", "\"kmovw {%%k1, %0|%0, k1}\""
            ),
            _ => format!("__asm__({} : \"=r\"(r) : \"x\"(a));", x86_text("vmovmskps", &["%0", "%1"])),
        };
        let instruction = Instruction {
            name: "any".into(),
            says: "Whether some lane is on.",
            portable: each_lane(self.count as i128, "r |= (int)a[lane]"),
            x86: Some(x86),
            neon: Some("__asm__(\"umaxv %s0, %1.4s\" : \"=w\"(a) : \"w\"(a));\n  r = (int)a[0];".into()),
            ..Instruction::default()
        };
        self.call(instruction, Type::int(), vec![mask])
    }

    /// `a < b ? a : b` for `Min`, and `a > b ? a : b` for `Max`.
    pub fn extremum(&mut self, op: BinOp, a: Term, b: Term) -> Term {
        let (word, comparison) = if op == BinOp::Min { ("min", BinOp::Lt) } else { ("max", BinOp::Gt) };
        let name = match lane_type(&a).as_int() {
            None => Some(format!("v{word}{}", x86_suffix(&a))),
            Some(int) => (int.bits == 32).then(|| format!("vp{word}{}d", if int.signed { 's' } else { 'u' })),
        };
        let Some(name) = name.filter(|_| bytes(&a) >= 32 && bytes(&a) == self.program.options().vector_bytes as i128)
        else {
            let (a, b) = (self.named("operand", a), self.named("operand", b));
            let is_first = self.compared(comparison, a.duplicate(), b.duplicate());
            return self.selected(is_first, a, b);
        };
        let choice = format!("r[lane] = a[lane] {} b[lane] ? a[lane] : b[lane]", comparison.symbol());
        let instruction = Instruction {
            name: word.into(),
            says: if op == BinOp::Min {
                "The first, in the lanes where it is less."
            } else {
                "The first, in the lanes where it is greater."
            },
            portable: each_lane(self.count as i128, &choice),
            x86: Some(x86_binary(&name, &a)),
            ..Instruction::default()
        };
        self.call(instruction, a.ty().unqualified(), vec![a, b])
    }

    /// `fmin` or `fmax`. Of two zeros C allows either; this takes the second on x86, as glibc does.
    pub fn library_extremum(&self, function: &str, a: Term, b: Term) -> Term {
        let first = x86_binary(&format!("v{}{}", &function[1..], x86_suffix(&a)), &a);
        let mask = "__typeof__(a < b)";
        let instruction = Instruction {
            name: function.into(),
            says: "The library's function in each lane, which passes over a NaN.",
            portable: each_call(function, &a, 2),
            x86: Some(format!(
                "{mask} is_number = b >= b;\n  {first}\n  r = (@0)((is_number & ({mask})r) | (~is_number & ({mask})a));"
            )),
            neon: Some(neon(&format!("{function}nm"), &a, 2)),
            ..Instruction::default()
        };
        self.call(instruction, a.ty().unqualified(), vec![a, b])
    }

    pub fn rounded(&self, rounding: Rounding, a: Term) -> Term {
        let (function, on_arm) = match rounding {
            Rounding::ToEven => ("rint", "frintn"),
            Rounding::Down => ("floor", "frintm"),
            Rounding::Up => ("ceil", "frintp"),
            Rounding::ToZero => ("trunc", "frintz"),
        };
        let x86 = x86_rounding(rounding, &a);
        self.in_each_lane(function, a, x86, on_arm)
    }

    /// `round`. The number just below one half moves a tie, and nothing less, to the next whole number.
    pub fn rounded_away(&self, a: Term) -> Term {
        let nearly_half = if lane_bytes(&a) == 4 { "0.49999997f" } else { "0.49999999999999994" };
        let mask = "__typeof__(a < a)";
        let magnitude = integer(lane_bytes(&a)).as_int().map_or(0, IntType::max);
        let added = format!("a += (@0)((({mask})a & ~{magnitude:#x}) | ({mask})(r + {nearly_half}));");
        let x86 = format!("{added}\n  {}", x86_rounding(Rounding::ToZero, &a));
        self.in_each_lane("round", a, x86, "frinta")
    }

    pub fn square_root(&self, a: Term) -> Term {
        let x86 = x86_unary(&format!("vsqrt{}", x86_suffix(&a)), &a, None);
        self.in_each_lane("sqrt", a, x86, "fsqrt")
    }

    fn in_each_lane(&self, function: &str, a: Term, x86: String, on_arm: &str) -> Term {
        let instruction = Instruction {
            name: function.into(),
            says: "The library's function in each lane.",
            portable: each_call(function, &a, 1),
            x86: Some(x86),
            neon: Some(neon(on_arm, &a, 1)),
            ..Instruction::default()
        };
        self.call(instruction, a.ty().unqualified(), vec![a])
    }

    /// `(int)lrint(a)`. Only a `long` holds the largest results, whose low bits the conversion keeps.
    pub fn low_bits_of_whole(&self, a: Term) -> Term {
        let (suffix, result) = (if lane_bytes(&a) == 4 { "f" } else { "" }, self.vector_of(&Type::int()));
        let portable = each_lane(self.count as i128, &format!("r[lane] = (int)__builtin_lrint{suffix}(a[lane])"));
        let test = match bytes(&a) {
            64 => "__asm__(\"vpmovd2m {%1, %%k1|k1, %1}\\n\\tkmovw {%%k1, %0|%0, k1}\" : \"=r\"(is_large) : \"v\"(r == -2147483647 - 1) : \"k1\");".into(),
            _ => format!("__asm__({} : \"=r\"(is_large) : \"x\"(r == -2147483647 - 1));", x86_text("vmovmskps", &["%0", "%1"])),
        };
        let x86 = format!(
            "int is_large;\n  {}\n  {test}\n  if (is_large) {{\n    {}\n  }}",
            x86_unary("vcvtps2dq", &a, None),
            portable.replace('\n', "\n  ")
        );
        let x86 = (lane_bytes(&a) == 4).then_some(x86);
        self.call(
            Instruction {
                name: "lrint".into(),
                says: "The nearest whole numbers, as `int`.",
                portable,
                x86,
                ..Instruction::default()
            },
            result,
            vec![a],
        )
    }

    /// The same integers in wider lanes. gcc 12 would take several steps.
    pub fn widened(&self, a: Term, to: IntType) -> Term {
        let letter = |bytes: i128| ["b", "w", "d", "q"][bytes.ilog2() as usize];
        let (lane, is_signed) = (Type::from(to), lane_type(&a).as_int().is_some_and(|int| int.signed));
        let (from, wanted) = (lane_bytes(&a), i128::from(to.bits / 8));
        let result = Type::from(TypeKind::Vector(lane.clone(), (bytes(&a) / from) as usize));
        let name = format!("vpmov{}x{}{}", if is_signed { 's' } else { 'z' }, letter(from), letter(wanted));
        let class = register(result.size().unwrap_or(0));
        let x86 = format!("__asm__({} : \"={class}\"(r) : \"xm\"(a));", x86_text(&name, &["%0", "%1"]));
        let instruction = Instruction {
            name: format!("{}_from", optitrust_c::show_type(&result)),
            says: "The same numbers in wider lanes.",
            portable: format!("r = {}(a, @0);", optitrust_c::CONVERT_VECTOR),
            x86: (bytes(&a) >= 8).then_some(x86),
            is_for_gcc: true,
            ..Instruction::default()
        };
        self.call(instruction, result, vec![a])
    }

    /// For vectors of `short`, the sums of neighbouring products, as `unsigned`.
    pub fn products_in_pairs(&self, a: Term, b: Term) -> Term {
        let product = |at: &str| format!("(unsigned)(a[{at}] * b[{at}])");
        let on_arm = "@0 high;\n  \
            __asm__(\"smull %0.4s, %1.4h, %2.4h\" : \"=w\"(r) : \"w\"(a), \"w\"(b));\n  \
            __asm__(\"smull2 %0.4s, %1.8h, %2.8h\" : \"=w\"(high) : \"w\"(a), \"w\"(b));\n  \
            __asm__(\"addp %0.4s, %1.4s, %2.4s\" : \"=w\"(r) : \"w\"(r), \"w\"(high));";
        let instruction = Instruction {
            name: "dot_pairs".into(),
            says: "The sums of neighbouring products.",
            portable: each_lane(
                bytes(&a) / 4,
                &format!("r[lane] = {} + {}", product("2 * lane"), product("2 * lane + 1")),
            ),
            x86: Some(x86_binary("vpmaddwd", &a)),
            neon: Some(on_arm.into()),
            ..Instruction::default()
        };
        let result = TypeKind::Vector(IntType::UNSIGNED.into(), bytes(&a) as usize / 4).into();
        self.call(instruction, result, vec![a, b])
    }

    /// Loads the cells of `array` from `first` on, or with a `value` stores them, in the lanes of the mask alone.
    /// No pointer is formed to a cell of another lane, which may not exist.
    pub fn under_mask(&self, mask: Term, array: Term, first: Term, lane: &Type, value: Option<Term>) -> Term {
        let (suffix, stores, vector) = (x86_suffix(&mask), value.is_some(), if value.is_some() { "@4" } else { "@0" });
        let cells = format!(
            "*({}{vector} *)((__UINTPTR_TYPE__)b + (__UINTPTR_TYPE__)c * sizeof *b)",
            if stores { "" } else { "const " }
        );
        let to_mask = x86_text(if lane_bytes(&mask) == 4 { "vpmovd2m" } else { "vpmovq2m" }, &["%%k1", "%1"])
            .replace("|%%k1", "|k1");
        let x86 = match (bytes(&mask) > 32, stores) {
            (false, false) => format!(
                "{} : \"=x\"(r) : \"x\"(a), \"m\"({cells})",
                x86_text(&format!("vmaskmov{suffix}"), &["%0", "%1", "%2"])
            ),
            (false, true) => format!(
                "{} : \"+m\"({cells}) : \"x\"(a), \"x\"(d)",
                x86_text(&format!("vmaskmov{suffix}"), &["%0", "%1", "%2"])
            ),
            (true, false) => format!(
                "{to_mask} \"\\n\\tvmovu{suffix} {{%2, %0%{{%%k1%}}%{{z%}}|%0%{{k1%}}%{{z%}}, %2}}\" : \"=v\"(r) : \"v\"(a), \"m\"({cells}) : \"k1\""
            ),
            (true, true) => format!(
                "{to_mask} \"\\n\\tvmovu{suffix} {{%2, %0%{{%%k1%}}|%0%{{k1%}}, %2}}\" : \"+m\"({cells}) : \"v\"(a), \"v\"(d) : \"k1\""
            ),
        };
        let (each, whole) = if stores {
            ("b[c + lane] = d[lane]", format!("{cells} = d"))
        } else {
            ("r[lane] = b[c + lane]", format!("r = {cells}"))
        };
        let portable = each_lane(self.count as i128, &format!("if (a[lane]) {each}"));
        let all = Vec::from_iter((0..self.count).map(|at| format!("a[{at}]"))).join(" & ");
        let instruction = Instruction {
            name: format!(
                "{}_{}_under",
                if stores { "store" } else { "load" },
                optitrust_c::show_type(&self.vector_of(lane))
            ),
            says: match stores {
                true => "Stores d in the cells from b[c] on, in the lanes where a is on.",
                false => "The cells from b[c] on, in the lanes where a is on.",
            },
            otherwise: Some(format!("if ({all}) {whole};\n  else {{\n    {}\n  }}", portable.replace('\n', "\n  "))),
            portable,
            x86: Some(format!("__asm__({x86});")),
            ..Instruction::default()
        };
        let (result, cell) =
            if stores { (Type::void(), lane.clone()) } else { (self.vector_of(lane), lane.constant()) };
        let operands = [mask, array.converted(&cell.pointer_to()), first.converted(&Type::long())];
        self.call(
            Instruction { pointer: Some(cell.pointer_to()), ..instruction },
            result,
            operands.into_iter().chain(value).collect(),
        )
    }

    /// One vector of the lanes of two.
    pub fn joined(&self, a: Term, b: Term) -> Term {
        let count = bytes(&a) / lane_bytes(&a);
        let (name, low, class) =
            if bytes(&a) == 16 { ("vinsertf128", "%t1", "x") } else { ("vinsertf64x4", "%g1", "v") };
        let text = x86_text(name, &["%0", low, "%2", "1"]);
        let lanes = ["a", "b"].into_iter().flat_map(|own| (0..count).map(move |at| format!("{own}[{at}]")));
        let instruction = Instruction {
            name: "join".into(),
            says: "The lanes of both.",
            portable: format!("r = __extension__ (@0){{{}}};", Vec::from_iter(lanes).join(", ")),
            x86: Some(format!("__asm__({text} : \"={class}\"(r) : \"{class}\"(a), \"{class}m\"(b));")),
            is_for_gcc: true,
            ..Instruction::default()
        };
        self.call(instruction, TypeKind::Vector(lane_type(&a), 2 * count as usize).into(), vec![a, b])
    }

    /// The lanes of `a` and then `b` that `picks` numbers.
    pub fn shuffled(&mut self, a: &Term, b: &Term, picks: impl Iterator<Item = usize>) -> Term {
        const TEXT: &str = "\
/* The lanes of a and then b that the numbers pick. */
#if defined __clang__ || __GNUC__ >= 12
#define $ __builtin_shufflevector
#else
#define $(a, b, ...) __builtin_shuffle(a, b, (__typeof__((a) < (b))){__VA_ARGS__})
#endif";
        let operands = [a.duplicate(), b.duplicate()].into_iter().chain(picks.map(|at| Term::int(at as i128)));
        let call = Term::call(self.helpers.supplied("shuffle", TEXT.into(), vec![]), operands.collect());
        self.named("lanes", call.with_type(a.ty().unqualified()))
    }

    /// The vector without the sign bits of its reals, or the magnitudes of its integers.
    pub fn magnitude(&mut self, a: Term) -> Term {
        let (ty, bits) = (a.ty().unqualified(), integer(lane_bytes(&a)));
        if is_real(&a) {
            let most = Term::int(bits.as_int().map_or(0, IntType::max));
            return Term::binary(BinOp::BitAnd, a.cast(&self.vector_of(&bits)), most)
                .with_type(self.vector_of(&bits))
                .cast(&ty);
        }
        let a = self.named("operand", a);
        let opposite = self.operation(BinOp::Sub, self.zeros(&bits), a.duplicate());
        self.extremum(BinOp::Max, a, opposite)
    }
}

fn x86_rounding(rounding: Rounding, a: &Term) -> String {
    let name = format!("{}{}", if bytes(a) > 32 { "vrndscale" } else { "vround" }, x86_suffix(a));
    x86_unary(&name, a, Some(&(rounding as u8).to_string()))
}
