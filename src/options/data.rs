//! The data on which a function is run, and how its results are compared.

use crate::input::Input;
use optitrust_c::Unit;
use optitrust_measure::{Data, Kernel, Setup, WholeProgram};
use std::{path::PathBuf, time::Duration};

/// The error that `--fp relaxed` allows, relative to the largest value.
pub const TOLERANCE: f64 = 1e-4;

#[derive(clap::Args)]
#[command(next_help_heading = "Test data")]
pub struct DataOptions {
    /// Fix a scalar argument, a field or a cell, or the length of the buffer for a pointer
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = assignment, conflicts_with = "driver")]
    pub arguments: Vec<(String, String)>,
    /// Use the `main` and the data of this file in place of random buffers
    #[arg(long, value_name = "FILE.c")]
    driver: Option<PathBuf>,
    /// The error allowed under --fp relaxed, relative to the largest value [default: 1e-4]
    #[arg(long, value_name = "X", value_parser = non_negative)]
    tolerance: Option<f64>,
    /// How long one run of the reference may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

impl DataOptions {
    /// `None` asks for the same bits.
    pub fn tolerance(&self, relaxed: bool) -> Option<f64> {
        relaxed.then_some(self.tolerance.unwrap_or(TOLERANCE))
    }

    /// For running `function` of `input` and of its `variants`.
    pub fn setup(&self, input: &Input, variants: &[PathBuf], function: Option<&str>) -> optitrust_ast::Result<Setup> {
        let variants = variants.iter().map(|path| input.load_variant(path)).collect::<Result<Vec<_>, _>>()?;
        self.setup_among(input, &Vec::from_iter(variants.iter().flatten()), function)
    }

    /// As [`Self::setup`], with those of the variants that could be read.
    pub fn setup_among(
        &self,
        input: &Input,
        variants: &[&Unit],
        function: Option<&str>,
    ) -> optitrust_ast::Result<Setup> {
        let function = function.map_or_else(|| Kernel::only_function(&input.unit), |name| Ok(name.into()))?;
        let kernel = Kernel::new(&input.unit, variants, &function)?;
        let data =
            self.driver.clone().map_or_else(|| Data::Random(self.arguments_of(&input.unit, &function)), Data::Driver);
        Ok(Setup { kernel, build: input.build_of_variants(), data, timeout: self.timeout })
    }

    /// The `--arg`s, with each reference of C++ as the pointer that it is in terms: `n[0]` for `n`.
    pub fn arguments_of(&self, unit: &Unit, function: &str) -> Vec<(String, String)> {
        let definition = unit.global(function).and_then(|var| unit.definition(var));
        let as_pointer = |place: &str| {
            let (name, path) = place.split_at(place.find(['.', '-', '[', ' ']).unwrap_or(place.len()));
            let reference = definition?.declared().iter().find(|param| param.name() == name && param.is_reference())?;
            // Messages spell it so already.
            let is_pointer = reference.ty().element()?.element().is_none() && path.starts_with(['-', '[']);
            (!is_pointer).then(|| format!("{name}[0]{path}"))
        };
        self.arguments
            .iter()
            .map(|(place, value)| (as_pointer(place).unwrap_or(place.clone()), value.clone()))
            .collect()
    }

    /// As [`Self::setup`], for running the input's own `main`.
    pub fn whole_program(&self, input: &Input, arguments: Vec<String>) -> optitrust_ast::Result<WholeProgram> {
        WholeProgram::new(&input.build_of_variants(), &input.path, arguments, self.timeout)
    }

    pub fn has_tolerance(&self) -> bool {
        self.tolerance.is_some()
    }

    pub fn has_driver(&self) -> bool {
        self.driver.is_some()
    }

    pub fn is_for_a_function(&self) -> bool {
        self.has_driver() || !self.arguments.is_empty()
    }
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    non_negative(text).map(Duration::from_secs_f64)
}

pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.0..1e7).contains(number)).ok_or("expected a number from 0 to 1e7")
}
