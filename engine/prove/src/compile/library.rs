//! Calls of the C library, of the compilers' built-ins, and of the clauses of `optitrust.h`.

use super::{Compiled, Compiler, Operand, scalar_of, shape_of};
use crate::{
    code::{Instr, Library, Reg, ZERO},
    scalar::{MATH, Op, Scalar, Scalar::*},
};
use optitrust_ast::{Kind, Term, Var};

const CLAUSES: &str = "__reads __modifies __preserves __writes __consumes __produces __requires __ensures __xreads \
    __xwrites __xmodifies __xconsumes __xproduces __sreads __seq_reads __smodifies __pure __admitted __strict \
    __spreserves __xpreserves __only_this_iteration_modifies __optitrust_ghost";
const HINTS: &str = "__builtin_prefetch _mm_prefetch _mm_sfence _mm_mfence _mm_lfence _mm256_zeroupper";
/// These end the program.
const ENDINGS: &str = "abort exit _Exit __builtin_abort __builtin_trap __builtin_unreachable __assert_fail";

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|other| other == name)
}

/// Whether a statement computes no result.
pub(super) fn is_hint(statement: &Term) -> bool {
    let names = [CLAUSES, HINTS, ENDINGS];
    match statement.kind() {
        Kind::Call(callee, _) => callee.as_var().is_some_and(|var| names.iter().any(|it| is_among(var.name(), it))),
        Kind::Cast(operand) => operand.as_read().is_some(),
        _ => false,
    }
}

impl Compiler<'_> {
    pub(super) fn library_call(&mut self, function: &Var, call: &Term, arguments: &[Term]) -> Compiled<Operand> {
        let name = function.name();
        let beyond = || format!("a call of `{name}`");
        if name == "__optitrust_ghost" {
            return Ok(Operand::of(I32, ZERO));
        }
        if is_among(name, CLAUSES) {
            self.program.has_contract |= !matches!(name, "__requires" | "__ensures");
            return self.requirements(arguments.first().filter(|_| name == "__requires")).map(|()| Operand::void());
        }
        if name == "ANY" {
            self.program.has_choices = true;
            return Ok(Operand::of(I32, ZERO));
        }
        // Files declare these themselves, so as to need no header.
        if !self.unit.is_library(function) && !name.starts_with("omp_") && !name.starts_with("__builtin_") {
            return Err(beyond());
        }
        if is_among(name, HINTS) {
            return arguments.first().map_or(Ok(()), |address| self.effect(address)).map(|()| Operand::void());
        }
        if is_among(name, ENDINGS) {
            self.stop(if name == "__assert_fail" { "fails an assertion".into() } else { format!("calls `{name}`") });
            return Ok(Operand::void());
        }
        let stem = name.strip_prefix("__builtin_").unwrap_or(name);
        match stem {
            "printf" | "fprintf" | "puts" | "putchar" | "fputs" | "fflush" | "perror" => {
                return self.print(stem, arguments);
            }
            "inf" | "huge_val" => return Ok(Operand::of(F64, self.constant(f64::INFINITY.to_bits()))),
            "inff" | "huge_valf" => return Ok(Operand::of(F32, self.constant(f32::INFINITY.to_bits().into()))),
            "nan" => return Ok(Operand::of(F64, self.constant(f64::NAN.to_bits()))),
            "nanf" => return Ok(Operand::of(F32, self.constant(f32::NAN.to_bits().into()))),
            _ => {}
        }
        let values = arguments.iter().map(|argument| self.value(argument)).collect::<Compiled<Vec<_>>>()?;
        if name.starts_with("_mm") && !matches!(name, "_mm_malloc" | "_mm_free") {
            return self.intrinsic(name, &values).ok_or_else(beyond);
        }
        if let Some(value) = self.system(stem, &values)? {
            return Ok(value);
        }
        if let Some(value) = self.bits(stem, &values, call)? {
            return Ok(value);
        }
        for (stem, ty) in [(Some(stem), F64), (stem.strip_suffix('f'), F32)] {
            if let Some(value) = stem.map_or(Ok(None), |stem| self.math(stem, ty, &values))? {
                return Ok(value);
            }
        }
        Err(beyond())
    }

    /// A call that breaks a `__requires` is no valid call.
    fn requirements(&mut self, clause: Option<&Term>) -> Compiled<()> {
        for formula in clause.and_then(Term::string_literal).into_iter().flat_map(|text| text.split(',')) {
            let condition = self.unit.parse_snippet(formula, &self.body.visible).map_err(|_| "this `__requires`")?;
            let holds = self.truth(&condition)?;
            let fails = self.not(holds);
            self.when(fails, |this| {
                this.stop("breaks its `__requires`");
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Two programs print the same if they pass the same formats and numbers in the same order.
    fn print(&mut self, name: &str, arguments: &[Term]) -> Compiled<Operand> {
        let (mut text, mut numbers) = (name.to_owned(), vec![]);
        for argument in arguments {
            let stream = argument.as_read().filter(|var| matches!(var.name(), "stdout" | "stderr"));
            match argument.string_literal().or(stream.map(Var::name)) {
                Some(word) => text += &format!(" {word:?}"),
                None if argument.ty().is_arithmetic() => {
                    let value = self.value(argument)?;
                    let ty = if value.ty.as_float().is_some() { F64 } else { scalar_of(&value.ty.promoted())? };
                    numbers.push((self.as_scalar(&value, ty)?, ty));
                }
                None => return Err(format!("a pointer that is passed to `{name}`")),
            }
        }
        let (function, list) = (Library::Effect(self.text(text)), self.list(numbers));
        Ok(Operand::of(I32, self.produce(|to| Instr::Library { function, to, list })))
    }

    fn words(&mut self, values: &[Operand]) -> Compiled<Vec<Reg>> {
        values.iter().map(|value| self.as_scalar(value, U64)).collect()
    }

    /// Memory and threads.
    fn system(&mut self, name: &str, values: &[Operand]) -> Compiled<Option<Operand>> {
        let (function, values, ty) = match (name, values) {
            ("malloc", [_]) | ("_mm_malloc", [_, _]) => (Library::Malloc, values, Pointer),
            ("aligned_alloc" | "memalign", [alignment, bytes]) => {
                (Library::Malloc, &[bytes.clone(), alignment.clone()][..], Pointer)
            }
            ("calloc", [_, _]) => (Library::Calloc, values, Pointer),
            ("realloc", [_, _]) => (Library::Realloc, values, Pointer),
            ("alloca", [_]) => (Library::Alloca, values, Pointer),
            ("free" | "_mm_free", [_]) => (Library::Free, values, I32),
            ("memcpy", [_, _, _]) => (Library::Copy, values, Pointer),
            ("memmove", [_, _, _]) => (Library::Move, values, Pointer),
            ("memset", [_, _, _]) => (Library::Fill, values, Pointer),
            ("omp_get_thread_num", []) => (Library::ThreadNumber, values, I32),
            ("omp_get_num_threads", []) => (Library::Threads, values, I32),
            ("omp_get_max_threads", []) => (Library::MostThreads, values, I32),
            ("omp_in_parallel", []) => (Library::IsInTeam, values, I32),
            ("posix_memalign", [result, alignment, bytes]) => {
                let words = [self.as_scalar(bytes, U64)?, self.as_scalar(alignment, U64)?];
                let from = self.library(Library::Malloc, &words);
                self.emit(Instr::Store { ty: Pointer, at: result.regs[0], from });
                let has_failed = self.arithmetic(Op::Eq, Pointer, from, ZERO);
                return Ok(Some(Operand::of(I32, has_failed)));
            }
            ("assume_aligned", [pointer, ..]) => {
                if let [_, bytes] = values
                    && let Some(bytes @ 1..) = self.known(bytes.regs[0])
                {
                    self.emit(Instr::Aligned { at: pointer.regs[0], bytes: bytes as u32 });
                }
                return Ok(Some(Operand::of(Pointer, pointer.regs[0])));
            }
            ("expect" | "expect_with_probability", [value, ..]) => {
                return Ok(Some(Operand::of(I64, self.as_scalar(value, I64)?)));
            }
            _ => return Ok(None),
        };
        self.program.has_threads |= function == Library::MostThreads;
        let words = self.words(values)?;
        Ok(Some(Operand::of(ty, self.library(function, &words))))
    }

    /// Functions of integers and of vectors.
    fn bits(&mut self, name: &str, values: &[Operand], call: &Term) -> Compiled<Option<Operand>> {
        let (stem, word) = (name.trim_end_matches('l'), if name.ends_with('l') { U64 } else { U32 });
        Ok(Some(match (stem, values) {
            ("abs" | "labs" | "llabs", [value]) => {
                let ty = if name == "abs" { I32 } else { I64 };
                let value = self.as_scalar(value, ty)?;
                let (is_negative, opposite) =
                    (self.operate(Op::Lt, ty, value, ZERO), self.operate(Op::Sub, ty, ZERO, value));
                Operand::of(ty, self.select(ty, is_negative, opposite, value))
            }
            ("popcount", [value]) => {
                let value = self.as_scalar(value, word)?;
                let count = (0..word.bits()).fold(ZERO, |count, at| {
                    let shifted = self.operate_with(Op::Shr, word, value, at.into());
                    let bit = self.operate_with(Op::And, word, shifted, 1);
                    self.operate(Op::Add, word, count, bit)
                });
                Operand::of(word, count)
            }
            ("clz" | "ctz", [value]) => {
                let (value, op) =
                    (self.as_scalar(value, word)?, if stem == "clz" { Op::LeadingZeros } else { Op::TrailingZeros });
                let count = self.apply(op, word, I32, value);
                Operand::of(
                    I32,
                    self.operate_with(Op::Sub, I32, count, if stem == "clz" && word == U32 { 32 } else { 0 }),
                )
            }
            ("bswap16" | "bswap32" | "bswap64", [value]) => {
                let ty = Scalar::integer(stem[5..].parse::<u64>().unwrap_or(64) / 8, false);
                let value = self.as_scalar(value, ty)?;
                let bytes: Vec<Reg> = self.reinterpret(ty, U8, &[value]).into_iter().rev().collect();
                Operand::of(ty, self.reinterpret(U8, ty, &bytes)[0])
            }
            ("convertvector", [vector]) => {
                let (from, ty) = (shape_of(&vector.ty)?.0, shape_of(call.ty())?.0);
                Operand::vector(ty, vector.regs.iter().map(|&lane| self.cast(from, ty, lane)).collect())
            }
            ("shufflevector", [first, second, picks @ ..]) => {
                self.shuffle(&[first, second], &picks.iter().map(|pick| pick.regs[0]).collect::<Vec<_>>())?
            }
            ("shuffle", [sources @ .., picks]) => self.shuffle(&sources.iter().collect::<Vec<_>>(), &picks.regs)?,
            _ => return Ok(None),
        }))
    }

    fn shuffle(&mut self, sources: &[&Operand], picks: &[Reg]) -> Compiled<Operand> {
        let ty = shape_of(&sources.first().ok_or("this shuffle")?.ty)?.0;
        let lanes: Vec<Reg> = sources.iter().flat_map(|source| source.regs.clone()).collect();
        let pick = |&pick: &Reg| {
            let pick = self.operate_with(Op::And, I64, pick, lanes.len().next_power_of_two() as i64 - 1);
            (0..).zip(&lanes).fold(lanes[0], |other, (position, &lane)| {
                let is_it = self.operate_with(Op::Eq, I64, pick, position);
                self.select(ty, is_it, lane, other)
            })
        };
        Ok(Operand::vector(ty, picks.iter().map(pick).collect()))
    }

    /// The functions of `math.h`, by the name that they have for `double`.
    fn math(&mut self, name: &str, ty: Scalar, values: &[Operand]) -> Compiled<Option<Operand>> {
        let Some(first) = values.first().filter(|first| first.ty.is_arithmetic()) else { return Ok(None) };
        let is_generic = name.starts_with("is") || name == "signbit";
        let ty = if is_generic { Scalar::of(&first.ty).filter(|ty| ty.is_real()).unwrap_or(ty) } else { ty };
        let args = values.iter().map(|value| self.as_scalar(value, ty)).collect::<Compiled<Vec<_>>>()?;
        let infinity = self.constant(ty.rounded(f64::INFINITY));
        let is_negative = |this: &mut Self, x: Reg| {
            let signed = Scalar::integer(ty.size(), true);
            let bits = this.reinterpret(ty, signed, &[x])[0];
            this.operate(Op::Lt, signed, bits, ZERO)
        };
        let value = match (name, &args[..]) {
            ("fabs", &[x]) => self.absolute(ty, x),
            ("fmin", &[x, y]) => self.operate(Op::Min, ty, x, y),
            ("fmax", &[x, y]) => self.operate(Op::Max, ty, x, y),
            ("fma", &[x, y, z]) => self.produce(|to| Instr::Fma { ty, to, args: [x, y, z] }),
            ("copysign", &[x, y]) => {
                let (size, is_negative) = (self.absolute(ty, x), is_negative(self, y));
                let opposite = self.negate(ty, size);
                self.select(ty, is_negative, opposite, size)
            }
            ("lround" | "lrint" | "llround" | "llrint", &[x]) => {
                let whole = self.apply(Op::math(name.trim_start_matches('l')).ok_or(name)?, ty, ty, x);
                return Ok(Some(Operand::of(I64, self.cast(ty, I64, whole))));
            }
            ("signbit", &[x]) => is_negative(self, x),
            ("isnan", &[x]) => {
                let is_number = self.operate(Op::Eq, ty, x, x);
                self.not(is_number)
            }
            ("isfinite" | "isinf" | "isinf_sign", &[x]) => {
                let size = self.absolute(ty, x);
                let holds = self.operate(if name == "isfinite" { Op::Lt } else { Op::Eq }, ty, size, infinity);
                let is_below = if name == "isinf_sign" { self.operate(Op::Lt, ty, x, ZERO) } else { ZERO };
                let opposite = self.operate(Op::Sub, I32, ZERO, holds);
                self.select(I32, is_below, opposite, holds)
            }
            _ => {
                let name = if name == "nearbyint" { "rint" } else { name };
                let is_known = MATH.iter().any(|function| (function.0, function.1) == (name, args.len()));
                match (Op::math(name).filter(|_| is_known), &args[..]) {
                    (Some(op), &[x]) => self.apply(op, ty, ty, x),
                    (Some(op), &[x, y]) => self.operate(op, ty, x, y),
                    _ => return Ok(None),
                }
            }
        };
        Ok(Some(Operand::of(if is_generic { I32 } else { ty }, value)))
    }
}
