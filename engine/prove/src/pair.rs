//! The two programs, tied to one caller, and how each is run.

use crate::{
    Options, Overlaps, Remark,
    code::{Global, Pc, Program},
    compile::compile,
    data::{Constants, Data},
    equal::Circuits,
    graph::Graph,
    layout::{Layout, is_alike},
    machine::{Coverage, Fault, Linkage, Machine, Outcome, Stop},
    scalar::Op,
    world::{Call, Knob, Origin, RESULT, World},
};
use optitrust_ast::{Kind, Term, Var};
use optitrust_c::Unit;

/// The reference, and the program that is checked against it.
pub const A: usize = 0;
pub const B: usize = 1;

pub struct Pair<'a> {
    pub options: &'a Options,
    pub programs: [Program; 2],
    linkages: [Linkage; 2],
    pub world: World,
    pub circuits: Circuits,
    /// Reals follow the algebra of real numbers.
    pub is_relaxed: bool,
    /// One of them has variables that outlive a call and that the caller cannot set.
    pub has_state: bool,
    /// The bytes in a slot of memory.
    grain: u64,
}

/// Why a run has no outcome.
pub enum Halt {
    Fault(Fault),
    Beyond(Remark),
    /// The caller has learnt of another size.
    Restart,
    /// Buffers overlap in such a way that data comes to steer the function.
    Steered,
    Fuel,
}

/// One outcome for each call in a row.
pub type Ran = Result<Vec<Outcome>, Halt>;

fn definition<'u>(unit: &'u Unit, name: &str) -> Result<&'u Term, String> {
    unit.global(name).and_then(|var| unit.definition(var)).ok_or_else(|| match unit.why_opaque(name) {
        Some(why) => why.message.clone(),
        None => format!("the linker may take another definition of `{name}`"),
    })
}

fn linked_names(program: &Program) -> Vec<String> {
    program.globals.iter().filter(|global| global.var.is_some()).map(|global| global.name.clone()).collect()
}

/// Whether no other file can name the global. One with a `main` is taken to be the whole program.
fn is_hidden(unit: &Unit, name: &str) -> bool {
    unit.is_internal(name) || unit.global("main").is_some_and(|main| unit.definition(main).is_some())
}

fn may_change(unit: &Unit, var: &Var) -> bool {
    unit.root.descendants().any(|part| match part.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } | Kind::AddressOf(place) => place.as_var() == Some(var),
        _ => false,
    })
}

impl<'a> Pair<'a> {
    /// The error says why there can be no proof.
    pub fn new(units: [&Unit; 2], name: &str, options: &'a Options) -> Result<Self, String> {
        let functions = [definition(units[A], name)?, definition(units[B], name)?];
        let compiled = |side: usize, also: &[String]| compile(units[side], functions[side], also, side == A);
        let mut programs = [A, B].map(|side| compiled(side, &[]));
        let names = [A, B].map(|side| linked_names(&programs[side]));
        if names[A] != names[B] {
            programs = [compiled(A, &names[B]), compiled(B, &names[A])];
        }
        if units.iter().any(|unit| unit.dialect().has_excess_precision) {
            return Err("the build computes reals in a wider type than C spells".into());
        }
        if options.is_output && programs[A].has_choices {
            return Err("`ANY` leaves its results open".into());
        }
        let mut pair = Self {
            options,
            is_relaxed: options.tolerance.is_some() || programs[A].reorders_reals,
            programs,
            linkages: Default::default(),
            world: World::default(),
            circuits: Circuits::default(),
            has_state: false,
            grain: 8,
        };
        (pair.world.fixed, pair.world.constants) = (options.fixed.clone(), pair.constants());
        pair.link_arguments()?;
        pair.link_globals(units[A])?;
        if pair.programs.iter().any(|program| program.has_threads) {
            pair.world.add_knob(Knob::Threads);
        }
        Ok(pair)
    }

    fn link_arguments(&mut self) -> Result<(), String> {
        let [a, b] = &self.programs;
        let params = || a.params.iter().zip(&b.params);
        let results_agree = a.result.as_ref().zip(b.result.as_ref()).is_some_and(|(a, b)| is_alike(a, b));
        if !results_agree || a.params.len() != b.params.len() || params().any(|(a, b)| !is_alike(a.ty(), b.ty())) {
            return Err("the two lay out their arguments differently".into());
        }
        let is_stricter = |(a, b): &(&Var, &Var)| b.ty().qualifiers.restrict && !a.ty().qualifiers.restrict;
        if let Some((param, _)) = params().find(is_stricter).filter(|_| self.options.overlaps == Overlaps::All) {
            return Err(format!("`{param}` may overlap another pointer, and only the second file makes it `restrict`"));
        }
        let mut arguments = vec![];
        for param in &a.params {
            let layout = Layout::of(param.ty()).ok_or_else(|| format!("the type of `{param}` is beyond the prover"))?;
            arguments.push(self.world.add(param.name().into(), Origin::Argument, Some(layout)));
        }
        let result = self.world.add(RESULT.into(), Origin::Made, a.result.as_ref().and_then(Layout::of));
        self.linkages = [A, B].map(|_| Linkage { arguments: arguments.clone(), result, globals: vec![] });
        Ok(())
    }

    /// A global that both files have is compared. The caller sets it, unless it has a first value other than zero and
    /// is not a number that other code may change.
    fn link_globals(&mut self, reference: &Unit) -> Result<(), String> {
        let is_kept = |a: &Global, b: &Global, var: &Var| {
            let is_setting = a.ty.is_arithmetic() && (!is_hidden(reference, &a.name) || may_change(reference, var));
            let is_fixed = self.options.fixed.iter().any(|(name, _)| *name == a.name);
            !is_fixed && (a.first_value != b.first_value || a.initialiser.is_some() && !is_setting)
        };
        (0..2).for_each(|side| self.linkages[side].globals = vec![None; self.programs[side].globals.len()]);
        for (ours, a) in self.programs[A].globals.iter().enumerate() {
            let is_namesake = |b: &Global| b.var.is_some() && b.name == a.name && !a.is_constant && !b.is_constant;
            let (Some(var), Some(theirs)) = (&a.var, self.programs[B].globals.iter().position(is_namesake)) else {
                continue;
            };
            let (b, is_hidden) = (&self.programs[B].globals[theirs], is_hidden(reference, &a.name));
            if is_hidden && self.options.hides_globals {
                continue;
            }
            if !is_alike(&a.ty, &b.ty) {
                return Err(format!("the two lay out `{}` differently", a.name));
            }
            let origin = if is_kept(a, b, var) { Origin::Made } else { Origin::Global };
            let object = self.world.add(a.name.clone(), origin, Layout::of(&a.ty));
            if is_hidden {
                self.world.keep_apart(object);
            }
            (self.linkages[A].globals[ours], self.linkages[B].globals[theirs]) = (Some(object), Some(object));
        }
        let mut globals = (0..2).flat_map(|side| self.programs[side].globals.iter().zip(&self.linkages[side].globals));
        let is_own = |object: &Option<usize>| object.is_none_or(|object| self.world[object].origin == Origin::Made);
        self.has_state = globals.any(|(global, object)| !global.is_constant && is_own(object));
        Ok(())
    }

    fn constants(&self) -> Constants {
        let mut integers: Vec<i64> = self.programs.iter().flat_map(|program| program.integers.clone()).collect();
        let mut reals: Vec<f64> = self.programs.iter().flat_map(|program| program.reals.clone()).collect();
        integers.sort_unstable();
        integers.dedup();
        reals.extend(integers.iter().map(|&integer| integer as f64));
        reals.sort_by(f64::total_cmp);
        reals.dedup();
        Constants { integers, reals }
    }

    /// With no place if `pc` is 0.
    pub fn remark(&self, side: usize, text: impl Into<String>, pc: Pc) -> Remark {
        Remark { text: text.into(), span: self.programs[side].span(pc).filter(|_| pc != 0) }
    }

    pub fn not_followed(&self, side: usize, what: &str, pc: Pc) -> Remark {
        self.remark(side, format!("the prover does not follow {what}"), pc)
    }

    /// Runs one program on symbols, or on `data`.
    pub fn run(
        &mut self,
        side: usize,
        call: &Call,
        data: Option<&Data>,
        graph: &mut Graph,
        fuel: &mut i64,
    ) -> (Ran, Coverage) {
        (self.world.data, self.world.overlap) = (data.cloned(), call.overlap);
        let may_learn = data.is_none() && call.overlap.is_none();
        loop {
            let program = (&self.programs[side], &self.linkages[side]);
            let mut machine = Machine::new(program, graph, &mut self.world, side == A, self.grain, *fuel);
            let rounds = call.earlier.iter().chain([&call.values]).zip(0..);
            let outcomes: Result<Vec<Outcome>, _> = rounds.map(|(values, round)| machine.call(values, round)).collect();
            let (walked, pc) = (machine.walked(), machine.pc());
            let is_walked = |object: usize| walked.contains(&object);
            let coverage = Coverage { is_partial: outcomes.is_err(), ..std::mem::take(&mut machine.coverage) };
            *fuel = machine.fuel - 200 - coverage.branches.len() as i64 / 16;
            let halt = match outcomes.map_err(|stop| *stop) {
                Ok(_) if may_learn && self.world.revise(is_walked) => Halt::Restart,
                Ok(outcomes) => return (Ok(outcomes), coverage),
                Err(Stop::Grain(grain)) => {
                    self.grain = grain;
                    continue;
                }
                Err(Stop::Steer(node)) => {
                    let leaves = graph.leaves(node);
                    match leaves.iter().map(|&leaf| graph[leaf]).find(|leaf| leaf.op != Op::Input) {
                        _ if may_learn && self.world.steer(graph, &leaves, is_walked) => Halt::Restart,
                        Some(read) => {
                            let what = "is steered by a value that it never initialised".into();
                            Halt::Fault(Fault { is_race: false, what, pc, other: Some(read.args[0]) })
                        }
                        None if call.overlap.is_some() => Halt::Steered,
                        None => Halt::Beyond(self.remark(side, "it has too many sizes", pc)),
                    }
                }
                Err(Stop::Fault(fault)) => Halt::Fault(fault),
                Err(Stop::Beyond(what, pc)) => Halt::Beyond(self.not_followed(side, &what, pc)),
                Err(Stop::Restart) => Halt::Restart,
                Err(Stop::Fuel) => Halt::Fuel,
            };
            return (Err(halt), coverage);
        }
    }
}
