//! A folder of its own for each test.

use regex::Regex;
use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::PathBuf,
    process::{Command, Output},
};
use tempfile::TempDir;

pub struct Sandbox(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into()
    }

    /// `optitrust` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_optitrust"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
            .env("OPTITRUST_CACHE", self.path("cache"))
            .env_remove("CC")
            .env_remove("CXX")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// A shell's command in the folder, with `optitrust` on its path.
    pub fn shell(&self, command: &str) -> Ran {
        let folder = std::path::Path::new(env!("CARGO_BIN_EXE_optitrust")).parent().unwrap().display();
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        shell.current_dir(self.0.path()).output().unwrap().into()
    }

    /// The page as headless Chromium has it after its scripts; `None` without Chromium.
    pub fn rendered(&self, page: &str) -> Option<String> {
        let mut chromium = Command::new("chromium");
        chromium.args(["--headless", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
        // Chromium does not start as root with its sandbox.
        chromium.args((self.0.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        chromium.arg(format!("--user-data-dir={}", self.path("profile").display())).arg(self.path(page));
        let output = is_installed("chromium").then(|| chromium.output().unwrap())?;
        assert!(!output.stdout.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        Some(String::from_utf8(output.stdout).unwrap())
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }
}

/// Tests that need more than gcc are skipped without it. `.ci/run` installs all of them.
pub fn is_installed(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").output().is_ok();
    if !is_there {
        eprintln!("skipped: {program} is not installed");
    }
    is_there
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Standard error matches.
    #[track_caller]
    pub fn says(self, pattern: &str) -> Self {
        assert!(Regex::new(pattern).unwrap().is_match(&self.stderr), "no /{pattern}/ in\n{}", self.stderr);
        self
    }

    /// Standard output matches.
    #[track_caller]
    pub fn prints(self, pattern: &str) -> Self {
        assert!(Regex::new(pattern).unwrap().is_match(&self.stdout), "no /{pattern}/ in\n{}", self.stdout);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
