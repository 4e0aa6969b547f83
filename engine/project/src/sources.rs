//! The project's C files, as the build compiles them, and their functions.

use crate::{
    Invocation, Request,
    builder::Builder,
    digest,
    profile::{self, Probe, Size},
};
use optitrust_ast::{Kind, Result, Storage, Term};
use optitrust_c::Unit;
use optitrust_measure::process::Deadline;
use rayon::prelude::*;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// A search reads so many other files at most.
const MOST_OTHERS: usize = 8;

pub struct Source {
    /// In the project.
    pub path: PathBuf,
    /// Those that differ in meaning. A rewritten text must suit them all.
    pub invocations: Vec<Invocation>,
    pub unit: Unit,
}

pub struct Function {
    pub source: usize,
    pub name: String,
    pub line: usize,
    /// `None` if it is beyond the tool.
    pub term: Option<Term>,
    pub nests: Vec<(usize, usize)>,
    pub sizes: BTreeMap<String, Size>,
}

#[derive(Default)]
pub struct Sources {
    pub files: Vec<Source>,
    /// Those that get a probe: all with loops or several stages, and `main`.
    pub functions: Vec<Function>,
    /// The files that are left alone, and why.
    pub passed_over: Vec<String>,
}

impl Sources {
    pub fn load(request: &Request, builder: &Builder, deadline: Deadline) -> Result<Self> {
        let mut compiled = BTreeMap::<PathBuf, Vec<Invocation>>::new();
        for invocation in &builder.invocations {
            for path in invocation.sources().iter().filter_map(|own| invocation.folder.join(own).canonicalize().ok()) {
                let known = compiled.entry(path).or_default();
                known.extend(known.iter().all(|other| !other.is_alike(invocation)).then(|| invocation.clone()));
            }
        }
        // What the build generates, it would generate again.
        compiled.retain(|path, _| !builder.written.contains(path));
        let load = |(path, invocations): (PathBuf, Vec<Invocation>)| {
            let passed_over = |why: &str| format!("{} is left alone: {why}", path.display());
            let inside =
                path.strip_prefix(&request.project).map_err(|_| passed_over("it is outside the current folder"))?;
            let passed_over = |why: &str| format!("{} is left alone: {why}", inside.display());
            if let Some(script) = request.scripts.find(inside).ok().flatten().filter(|script| script.is_users()) {
                return Err(passed_over(&format!("it is compiled through your script, {}", script.path.display())));
            }
            let unit = deadline.check().and_then(|()| optitrust_c::load(inside, &invocations[0].build(inside)?));
            Ok(Source { path: inside.into(), invocations, unit: unit.map_err(|error| passed_over(&error.message))? })
        };
        let mut sources = Self::default();
        for loaded in compiled.into_par_iter().map(load).collect::<Vec<_>>() {
            match loaded {
                Ok(source) => sources.files.push(source),
                Err(why) => sources.passed_over.push(why),
            }
        }
        deadline.check()?;
        let steering = sources.files.iter().flat_map(|source| profile::steering_in(&source.unit)).collect();
        let functions = sources.files.iter().enumerate().flat_map(|(number, own)| own.functions(number, &steering));
        sources.functions = functions.collect();
        Ok(sources)
    }

    /// Changes with the sources, their headers and their flags.
    pub fn digest(&self) -> String {
        let own = |source: &Source| {
            let texts = source.unit.files().into_iter().map(|name| digest(std::fs::read(&*name).unwrap_or_default()));
            format!("{:?} {:?}", source.invocations[0].meaning(), Vec::from_iter(texts))
        };
        digest(String::from_iter(self.files.iter().map(own)))
    }

    /// The text with probes that only time these functions, or `None` if it has none of them.
    pub fn timed(&self, source: usize, text: &[u8], functions: &BTreeSet<usize>) -> Option<Vec<u8>> {
        let probe =
            |&function: &usize| Probe { function, name: &self.functions[function].name, nests: &[], sizes: None };
        let probes = Vec::from_iter(functions.iter().filter(|&&own| self.functions[own].source == source).map(probe));
        (!probes.is_empty()).then(|| profile::with_probes(text, &probes))
    }

    /// Each source with the most probes that its compiler accepts.
    pub fn profiled(&self) -> Vec<(&Path, Vec<u8>)> {
        let probed = |(number, source): (usize, &Source)| {
            let own = Vec::from_iter(self.functions.iter().enumerate().filter(|(_, own)| own.source == number));
            let with = |(has_nests, has_sizes): (bool, bool)| {
                let probes = own.iter().map(|&(function, own)| Probe {
                    function,
                    name: &own.name,
                    nests: if has_nests { &own.nests } else { &[] },
                    sizes: has_sizes.then_some(&own.sizes),
                });
                profile::with_probes(&source.unit.source.bytes, &Vec::from_iter(probes))
            };
            let compiles = |text: &Vec<u8>| {
                let error = |own: &Invocation| own.build(&source.path)?.first_error(text, &source.path);
                source.invocations.iter().all(|own| matches!(error(own), Ok(None)))
            };
            let levels = [(true, true), (false, true), (true, false), (false, false)];
            levels.into_iter().filter(|_| !own.is_empty()).map(with).find(compiles)
        };
        let texts: Vec<_> = self.files.par_iter().enumerate().map(probed).collect();
        self.files.iter().zip(texts).filter_map(|(source, text)| Some((&*source.path, text?))).collect()
    }

    /// The other sources, compiled alike, that define what the function calls.
    pub fn others_for(&self, function: &Function) -> Vec<PathBuf> {
        let (own, mut found) = (&self.files[function.source], vec![]);
        let (mut pending, mut seen) = (Vec::from_iter(function.term.iter().map(|term| (own, term))), BTreeSet::new());
        while let Some((source, term)) = pending.pop() {
            for callee in term.free_vars().into_iter().filter(|var| var.storage() == Storage::Function) {
                let elsewhere = || {
                    let others = self.files.iter().filter(|other| !other.unit.is_internal(callee.name()));
                    let mut defining =
                        others.filter_map(|it| Some((it, it.unit.definition(it.unit.global(callee.name())?)?)));
                    // Several programs may each have a function of this name.
                    defining.next().filter(|(other, _)| defining.next().is_none() && other.is_compiled_like(own))
                };
                let definition = source.unit.definition(&callee).map(|term| (source, term)).or_else(elsewhere);
                if let Some((other, term)) = definition.filter(|(_, term)| seen.insert(term.id())) {
                    found.extend((other.path != own.path && !found.contains(&other.path)).then(|| other.path.clone()));
                    pending.push((other, term));
                }
            }
        }
        found.truncate(MOST_OTHERS);
        found.sort();
        found
    }
}

impl Function {
    /// Whether it names the other, anywhere or in a loop.
    pub fn calls(&self, callee: &str, is_in_a_loop: bool) -> bool {
        let parts = self.term.iter().flat_map(Term::descendants);
        let places =
            parts.filter(|part| if is_in_a_loop { part.loop_body().is_some() } else { part.as_function().is_some() });
        places.flat_map(Term::descendants).filter_map(Term::as_var).any(|var| var.name() == callee)
    }
}

/// Whether it hands arrays to two or more functions of the project, as a pipeline does.
fn has_stages(unit: &Unit, function: &Term) -> bool {
    let is_stage = |part: &&Term| {
        let Kind::Call(callee, arguments) = part.kind() else { return false };
        callee.as_var().is_some_and(|var| !unit.is_library(var))
            && arguments.iter().any(|own| own.ty().element().is_some())
    };
    function.descendants().filter(is_stage).count() > 1
}

impl Source {
    fn is_compiled_like(&self, other: &Self) -> bool {
        self.unit.is_cpp() == other.unit.is_cpp()
            && matches!((&self.invocations[..], &other.invocations[..]), ([own], [other]) if own.is_alike(other))
    }

    fn functions(&self, source: usize, steering: &BTreeSet<String>) -> Vec<Function> {
        let (unit, mut seen) = (&self.unit, BTreeSet::new());
        let function = |(name, start): (String, usize)| {
            let is_own = |item: &&Term| item.as_function().is_some_and(|own| own.var.name() == name);
            let term = unit.root.statements().iter().find(is_own).cloned();
            let nests = term.as_ref().map(profile::nests_of).unwrap_or_default();
            let has_loops = term.iter().flat_map(Term::descendants).any(|part| part.loop_body().is_some());
            let sizes = term.as_ref().map(|term| profile::sizes_of(term, steering)).unwrap_or_default();
            let brace = optitrust_ast::Span::new(&unit.source, start..start);
            let line = term.as_ref().and_then(Term::span).unwrap_or(&brace).line();
            let is_wanted = has_loops
                || term.as_ref().is_some_and(|term| has_stages(unit, term))
                || name == "main"
                // A probe in each small member of a class would drown the profile.
                || unit.why_opaque(&name).is_some() && (!unit.is_cpp() || profile::has_loop(&unit.source.bytes[start..]));
            (is_wanted && seen.insert(name.clone())).then_some(Function { source, name, line, term, nests, sizes })
        };
        profile::bodies(&unit.source.bytes).into_iter().filter_map(function).collect()
    }
}
