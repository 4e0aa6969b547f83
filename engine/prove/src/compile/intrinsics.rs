//! The common x86 intrinsics, lane by lane. A name reads `_mm256_add_ps`: the width, the operation and the lanes' type.

use super::{Compiler, Operand, shape_of};
use crate::{
    code::{Instr, Reg, ZERO},
    scalar::{Op, Scalar, Scalar::*},
};

fn lane_type(suffix: &str) -> Option<Scalar> {
    let integer =
        |bits: &str, signed| Some(Scalar::integer(bits.trim_end_matches('x').parse::<u64>().ok()? / 8, signed));
    match suffix.split_at_checked(3).unwrap_or((suffix, "")) {
        ("ps" | "ss" | "f32", "") | ("ps1" | "ps2" | "ps5", _) => Some(F32),
        ("pd" | "sd" | "f64", "") | ("pd1" | "pd2" | "pd5", _) => Some(F64),
        ("si3", "2") => Some(I32),
        ("si1" | "si2" | "si5" | "si6", _) => Some(I64),
        ("epi", bits) => integer(bits, true),
        ("epu", bits) => integer(bits, false),
        _ => None,
    }
}

/// One call, with its vectors seen as `count` lanes of `ty`.
#[derive(Clone, Copy)]
struct Call<'a> {
    name: &'a str,
    ty: Scalar,
    count: usize,
    values: &'a [Operand],
}

impl Compiler<'_> {
    pub(super) fn intrinsic(&mut self, name: &str, values: &[Operand]) -> Option<Operand> {
        let (width, rest) = name.strip_prefix("_mm")?.split_once('_')?;
        let (name, suffix) = rest.rsplit_once('_')?;
        let (ty, bytes) = (lane_type(suffix)?, width.parse::<u64>().unwrap_or(128) / 8);
        let call = Call { name, ty, count: (bytes / ty.size()) as usize, values };
        let is_single = matches!(suffix, "ss" | "sd");
        let lanes = match name {
            "cvtss" | "cvtsd" => return Some(Operand::of(ty, self.lanes(call, 0)?[0])),
            "cvtsi128" if matches!(suffix, "si32" | "si64") => return Some(Operand::of(ty, self.lanes(call, 0)?[0])),
            "extract" if !ty.is_real() => {
                let ty = if ty.size() < 4 { ty.raw() } else { ty };
                let lanes = self.lanes(Call { ty, ..call }, 0)?;
                return Some(Operand::of(ty, lanes[self.immediate(call, 1)? % lanes.len()]));
            }
            "reduce_add" | "reduce_max" | "reduce_min" if !ty.is_real() => {
                let op = [Op::Add, Op::Max, Op::Min]
                    [usize::from(name.ends_with('x')) + 2 * usize::from(name.ends_with('n'))];
                let lanes = self.lanes(call, 0)?.into_iter();
                return Some(Operand::of(ty, lanes.reduce(|a, b| self.operate(op, ty, a, b))?));
            }
            "reduce_add" => {
                self.program.reorders_reals = true;
                let lanes = self.lanes(call, 0)?.into_iter();
                return Some(Operand::of(ty, lanes.reduce(|a, b| self.operate(Op::Add, ty, a, b))?));
            }
            "movemask" => {
                let signs = self.signs(call, 0)?.into_iter().zip(0..);
                let bits: Vec<Reg> = signs.map(|(sign, at)| self.operate_with(Op::Shl, U32, sign, at)).collect();
                return Some(Operand::of(U32, bits.into_iter().reduce(|a, b| self.operate(Op::Or, U32, a, b))?));
            }
            _ if name.starts_with("cast") => {
                let mut lanes = self.lanes(call, 0)?;
                let bits = suffix.get(2..).and_then(|bits| bits.parse::<usize>().ok());
                let undefined = self.produce(|to| Instr::Forget { ty, to });
                lanes.resize(bits.map_or(lanes.len(), |bits| bits / ty.bits() as usize), undefined);
                lanes
            }
            "broadcast" if is_single => vec![self.load_lanes(ty, *values.first()?.regs.first()?, 1)[0]; call.count],
            "load" | "store" | "set" if is_single => self.movement(Call { count: 1, ..call }).map(|mut lanes| {
                lanes.resize(call.count, ZERO);
                lanes
            })?,
            _ if is_single => [&self.lanewise(call)?[..1], &self.lanes(call, 0)?[1..]].concat(),
            "loadl" | "storel" if ty == I64 => {
                let name = if name == "loadl" { "loadu" } else { "storeu" };
                [self.movement(Call { name, count: 1, ..call })?, vec![ZERO]].concat()
            }
            _ if matches!(suffix, "si32" | "si64") => return None,
            // These shift by bytes, across the lanes.
            "slli" | "srli" if suffix.starts_with("si") => {
                let (bytes, shift) = (self.lanes(Call { ty: U8, ..call }, 0)?, self.immediate(call, 1)?);
                let shifted = |at: usize| match (name, at % 16) {
                    ("slli", own) if own >= shift => bytes[at - shift],
                    ("srli", own) if own + shift < 16 => bytes[at + shift],
                    _ => ZERO,
                };
                self.reinterpret(U8, ty, &(0..bytes.len()).map(shifted).collect::<Vec<_>>())
            }
            _ => (self.movement(call).or_else(|| self.lanewise(call)))
                .or_else(|| self.rearranged(call))
                .or_else(|| self.conversion(call))
                .or_else(|| self.masked(call))
                .or_else(|| self.resized(call))?,
        };
        Some(Operand::vector(ty, lanes))
    }

    fn lanes(&mut self, call: Call, position: usize) -> Option<Vec<Reg>> {
        let value = call.values.get(position).filter(|value| value.regs.len() > 1)?;
        Some(self.reinterpret(shape_of(&value.ty).ok()?.0, call.ty, &value.regs))
    }

    fn immediate(&self, call: Call, position: usize) -> Option<usize> {
        self.known(*call.values.get(position)?.regs.first()?).map(|bits| bits as usize)
    }

    /// Whether the top bit of each lane is set.
    fn signs(&mut self, call: Call, position: usize) -> Option<Vec<Reg>> {
        let ty = Scalar::integer(call.ty.size(), true);
        let lanes = self.lanes(Call { ty, ..call }, position)?;
        Some(lanes.into_iter().map(|lane| self.operate(Op::Lt, ty, lane, ZERO)).collect())
    }

    /// The bits of an AVX-512 mask.
    fn mask_bits(&mut self, call: Call, position: usize) -> Option<Vec<Reg>> {
        let mask = self.as_scalar(call.values.get(position)?, U64).ok()?;
        let bit = |lane: usize| {
            let bit = self.operate_with(Op::And, U64, mask, 1 << lane);
            self.operate(Op::Lt, U64, ZERO, bit)
        };
        Some((0..call.count).map(bit).collect())
    }

    /// Loads, stores, and vectors made of scalars.
    fn movement(&mut self, call: Call) -> Option<Vec<Reg>> {
        let Call { name, ty, count, values } = call;
        let at = values.first().and_then(|value| value.regs.first().copied());
        if matches!(name, "load" | "store" | "stream" | "stream_load") {
            self.emit(Instr::Aligned { at: at?, bytes: (ty.size() * count as u64) as u32 });
        }
        let mut scalars = || values.iter().map(|value| self.as_scalar(value, ty).ok()).collect::<Option<Vec<_>>>();
        Some(match name {
            "set1" => vec![*scalars()?.first()?; count],
            "setr" => scalars()?,
            "set" => scalars()?.into_iter().rev().collect(),
            "setzero" => vec![ZERO; count],
            "load" | "loadu" | "lddqu" | "stream_load" => self.load_lanes(ty, at?, count),
            "load1" => vec![self.load_lanes(ty, at?, 1)[0]; count],
            "store" | "storeu" | "stream" => {
                let lanes = self.lanes(call, 1)?;
                self.store_lanes(ty, at?, &lanes[..count]);
                lanes
            }
            _ => return None,
        })
    }

    /// Touches only the lanes that are chosen.
    fn some_lanes(&mut self, ty: Scalar, base: Reg, chosen: &[Reg], lanes: &[Reg], stores: bool) -> Option<Vec<Reg>> {
        let lane = |(position, (&is_chosen, &from)): (u64, (&Reg, &Reg))| {
            let at = self.past(base, position * ty.size());
            let result = self.produce(|to| Instr::Assign { ty, to, from, control: ZERO });
            let touched = self.when(is_chosen, |this| {
                let instr = match stores {
                    true => Instr::Store { ty, at, from },
                    false => Instr::Assign { ty, to: result, from: this.load_lanes(ty, at, 1)[0], control: is_chosen },
                };
                this.emit(instr);
                Ok(())
            });
            touched.ok().map(|()| result)
        };
        (0..).zip(chosen.iter().zip(lanes)).map(lane).collect()
    }

    fn masked(&mut self, call: Call) -> Option<Vec<Reg>> {
        let (ty, zeros) = (call.ty, vec![ZERO; call.count]);
        let address = |position: usize| call.values.get(position)?.regs.first().copied();
        let (chosen, lanes, at, stores) = match call.name {
            "maskload" => (self.signs(call, 1)?, zeros, address(0)?, false),
            "maskstore" => (self.signs(call, 1)?, self.lanes(call, 2)?, address(0)?, true),
            "maskz_loadu" => (self.mask_bits(call, 0)?, zeros, address(1)?, false),
            "mask_loadu" => (self.mask_bits(call, 1)?, self.lanes(call, 0)?, address(2)?, false),
            "mask_storeu" => (self.mask_bits(call, 1)?, self.lanes(call, 2)?, address(0)?, true),
            _ => return None,
        };
        self.some_lanes(ty, at, &chosen, &lanes, stores)
    }

    fn saturated(&mut self, from: Scalar, ty: Scalar, value: Reg) -> Reg {
        let (least, greatest) = ty.range();
        let value = self.operate_with(Op::Max, from, value, least as i64);
        let value = self.operate_with(Op::Min, from, value, greatest as i64);
        self.cast(from, ty, value)
    }

    /// Operations in which each lane depends on the same lanes of the operands.
    fn lanewise(&mut self, call: Call) -> Option<Vec<Reg>> {
        let Call { name, ty, .. } = call;
        if ty.is_real() && matches!(name, "and" | "or" | "xor" | "andnot") {
            let lanes = self.lanewise(Call { ty: ty.raw(), ..call })?;
            return Some(self.reinterpret(ty.raw(), ty, &lanes));
        }
        // Bitwise operations on `__m256i` most often combine lanes of 32 bits.
        if ty == I64 && matches!(name, "and" | "or" | "xor" | "andnot") {
            let lanes = self.lanewise(Call { ty: I32, count: 2 * call.count, ..call })?;
            return Some(self.reinterpret(I32, ty, &lanes));
        }
        let a = self.lanes(call, 0)?;
        let [b, c] = [1, 2].map(|position| self.lanes(call, position));
        let chosen = if name == "blendv" { self.signs(call, 2) } else { None };
        let immediate = self.immediate(call, call.values.len() - 1);
        let lane = |lane: usize| {
            let (a, [b, c]) =
                (a[lane], [&b, &c].map(|lanes| lanes.as_ref().and_then(|lanes| lanes.get(lane).copied())));
            Some(match name {
                "add" => self.operate(Op::Add, ty, a, b?),
                "sub" => self.operate(Op::Sub, ty, a, b?),
                "mul" if ty.is_real() => self.operate(Op::Mul, ty, a, b?),
                "mullo" => self.operate(Op::Mul, ty, a, b?),
                "div" => self.operate(Op::Div, ty, a, b?),
                "and" => self.operate(Op::And, ty, a, b?),
                "or" => self.operate(Op::Or, ty, a, b?),
                "xor" => self.operate(Op::Xor, ty, a, b?),
                "andnot" => {
                    let inverse = self.operate_with(Op::Xor, ty, a, -1);
                    self.operate(Op::And, ty, inverse, b?)
                }
                "min" | "max" => {
                    let is_first =
                        if name == "min" { self.operate(Op::Lt, ty, a, b?) } else { self.operate(Op::Lt, ty, b?, a) };
                    self.select(ty, is_first, a, b?)
                }
                "abs" => self.absolute(ty, a),
                "sqrt" | "floor" | "ceil" if b.is_none() => self.apply(Op::math(name)?, ty, ty, a),
                "fmadd" | "fmsub" | "fnmadd" | "fnmsub" => {
                    let a = if name.starts_with("fn") { self.negate(ty, a) } else { a };
                    let args = [a, b?, if name.ends_with("sub") { self.negate(ty, c?) } else { c? }];
                    self.produce(|to| Instr::Fma { ty, to, args })
                }
                "adds" | "subs" => {
                    let exact = self.operate(if name == "adds" { Op::Add } else { Op::Sub }, I32, a, b?);
                    self.saturated(I32, ty, exact)
                }
                "avg" => {
                    let sum = self.operate(Op::Add, I32, a, b?);
                    let sum = self.operate_with(Op::Add, I32, sum, 1);
                    let half = self.operate_with(Op::Shr, I32, sum, 1);
                    self.cast(I32, ty, half)
                }
                "slli" | "srli" | "srai" if immediate? < ty.bits() as usize => {
                    let as_type = if name == "srai" { ty } else { ty.raw() };
                    let (a, op) = (self.cast(ty, as_type, a), if name == "slli" { Op::Shl } else { Op::Shr });
                    let shifted = self.operate_with(op, as_type, a, immediate? as i64);
                    self.cast(as_type, ty, shifted)
                }
                "blendv" => self.select(ty, chosen.as_ref()?[lane], b?, a),
                "blend" => [a, b?][immediate? >> (lane % 8) & 1],
                _ => {
                    let predicates = ["cmpeq", "cmplt", "cmple", "", "cmpneq", "cmpnlt", "cmpnle"];
                    let predicate = match name {
                        "cmp" => immediate? % 16,
                        "cmpge" => 13,
                        "cmpgt" => 14,
                        _ => predicates.iter().position(|other| *other == name)?,
                    };
                    let holds = match predicate {
                        0 | 4 => self.operate(Op::Eq, ty, a, b?),
                        1 | 5 => self.operate(Op::Lt, ty, a, b?),
                        2 | 6 => self.operate(Op::Le, ty, a, b?),
                        9 | 13 => self.operate(Op::Le, ty, b?, a),
                        10 | 14 => self.operate(Op::Lt, ty, b?, a),
                        _ => return None,
                    };
                    let holds = if (4..=10).contains(&predicate) { self.not(holds) } else { holds };
                    self.mask(ty, holds)
                }
            })
        };
        (0..a.len()).map(lane).collect()
    }

    /// Operations that move lanes. Most do so inside each 16 bytes.
    fn rearranged(&mut self, call: Call) -> Option<Vec<Reg>> {
        let Call { name, ty, count, .. } = call;
        let (a, part) = (self.lanes(call, 0)?, (16 / ty.size()) as usize);
        let (b, immediate) = (self.lanes(call, 1), self.immediate(call, call.values.len() - 1));
        let (b, mut lanes) = (b.as_ref(), vec![]);
        match name {
            "extractf128" | "extracti128" => return Some(a.chunks(part).nth(immediate? & 1)?.to_vec()),
            "insertf128" | "inserti128" if immediate? & 1 == 0 => return Some([b?, &a[part..]].concat()),
            "insertf128" | "inserti128" => return Some([&a[..part], b?].concat()),
            _ => {}
        }
        for lane in 0..count {
            let (base, own) = (lane - lane % part, lane % part);
            let field = || Some(if part == 4 { immediate? >> (2 * own) & 3 } else { immediate? >> lane & 1 });
            let source = || if own < part / 2 { Some(&a) } else { b };
            lanes.push(match name {
                "unpacklo" => [&a, b?][own % 2][base + own / 2],
                "unpackhi" => [&a, b?][own % 2][base + (part + own) / 2],
                "shuffle" if ty.is_real() => source()?[base + field()?],
                "shuffle" | "permute" if part <= 4 => a[base + field()?],
                "movehl" => [b?, &a][own / 2][2 + own % 2],
                "movelh" => source()?[own % 2],
                "movehdup" => a[lane | 1],
                "moveldup" | "movedup" => a[lane & !1],
                "broadcastss" | "broadcastsd" => a[0],
                "permute4x64" => a[immediate? >> (2 * lane) & 3],
                "permute2f128" | "permute2x128" => match immediate? >> (4 * (lane / part)) {
                    choice if choice & 8 != 0 => ZERO,
                    choice => [&a, b?][choice >> 1 & 1][(choice & 1) * part + own],
                },
                "hadd" => {
                    let first = base + 2 * own % part;
                    self.operate(Op::Add, ty, source()?[first], source()?[first + 1])
                }
                _ => return None,
            });
        }
        Some(lanes)
    }

    fn conversion(&mut self, call: Call) -> Option<Vec<Reg>> {
        let (source, truncates) = (call.name.strip_prefix("cvt")?, call.name.starts_with("cvtt"));
        let (from, ty) = (lane_type(source.trim_start_matches('t'))?, call.ty);
        if from.is_real() && !ty.is_real() && !truncates {
            return None;
        }
        let lanes = self.lanes(Call { ty: from, ..call }, 0)?;
        let mut lanes: Vec<Reg> = lanes.into_iter().take(call.count).map(|lane| self.cast(from, ty, lane)).collect();
        lanes.resize(lanes.len().max((16 / ty.size()) as usize), ZERO);
        Some(lanes)
    }

    /// Operations whose results have lanes of another size.
    fn resized(&mut self, call: Call) -> Option<Vec<Reg>> {
        let (ty, a, b) = (call.ty, self.lanes(call, 0)?, self.lanes(call, 1)?);
        let (result, lanes): (Scalar, Vec<Reg>) = match call.name {
            "madd" => {
                let products: Vec<Reg> = a.iter().zip(&b).map(|(&a, &b)| self.operate(Op::Mul, I32, a, b)).collect();
                (I32, products.chunks(2).map(|pair| self.operate(Op::Add, I32, pair[0], pair[1])).collect())
            }
            "sad" => {
                let gaps: Vec<Reg> = a.iter().zip(&b).map(|(&a, &b)| self.operate(Op::Sub, I32, a, b)).collect();
                let gaps: Vec<Reg> = gaps.into_iter().map(|gap| self.absolute(I32, gap)).collect();
                let sum = |eight: &[Reg]| eight.iter().fold(ZERO, |sum, &gap| self.operate(Op::Add, I64, sum, gap));
                (I64, gaps.chunks(8).map(sum).collect())
            }
            "packs" | "packus" => {
                let (narrow, part) = (Scalar::integer(ty.size() / 2, call.name == "packs"), (16 / ty.size()) as usize);
                let lanes = a.chunks(part).zip(b.chunks(part)).flat_map(|(a, b)| [a, b].concat());
                (narrow, lanes.map(|lane| self.saturated(ty, narrow, lane)).collect())
            }
            _ => return None,
        };
        Some(self.reinterpret(result, ty, &lanes))
    }
}
