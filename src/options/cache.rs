//! Where measurements are kept between runs.

use optitrust_ast::{Diagnostic, Result};
use std::{env, fs, path::PathBuf};

#[derive(clap::Args)]
pub struct CacheOptions {
    /// Where timings are kept between runs [default: $XDG_CACHE_HOME/optitrust, else ~/.cache/optitrust]
    #[arg(long, value_name = "DIR", env = "OPTITRUST_CACHE", hide_env_values = true)]
    cache: Option<PathBuf>,
}

impl CacheOptions {
    /// Creates it if need be.
    pub fn folder(&self) -> Result<PathBuf> {
        let standard = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let standard = standard.or_else(|| Some(env::home_dir()?.join(".cache")));
        let folder = self.cache.clone().or(standard.map(|folder| folder.join("optitrust"))).unwrap_or_default();
        fs::create_dir_all(&folder).map_err(|error| {
            Diagnostic::unusable(format!("cannot create {}: {error}", folder.display()))
                .help("name another with --cache")
        })?;
        Ok(folder)
    }
}
