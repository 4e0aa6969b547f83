//! Runs the user's build with other texts for some sources, and keeps their code out of every later build.
//!
//! After each such build, its programs are copied away and the products of the first build are put back. A program that
//! is being tried is dated 1970, so that any build tool makes it again. When the run ends, however it does, a watcher
//! puts the first programs back too.

use crate::{
    Invocation, Request, cannot_use,
    exchange::{self, Exchange},
    folder::{Listing, Stamp},
    quoted,
    runner::failure,
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_measure::process::{self, Deadline, Finished};
use optitrust_process::Undo;
use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant, SystemTime},
};

/// Ninja takes a date of 0 for a missing file.
const LONG_AGO: Duration = Duration::from_secs(1);

/// Ends what is left of a command whose first process has written its number to `$1`.
const END_COMMAND: &str = r#"if read -r group < "$1" && kill -TERM "-$group"; then
  for try in 1 2 3 4 5 6 7 8 9 10; do kill -0 "-$group" || break; sleep 0.05; done
  kill -KILL "-$group"
fi
"#;

#[derive(Clone, Copy, PartialEq)]
enum Product {
    /// An executable or a shared library.
    Program,
    /// An object or an archive.
    Part,
}

/// What the first build made, and where its copy is.
struct Original {
    kind: Product,
    copy: PathBuf,
    date: SystemTime,
}

/// The folder that holds a build's copy of each program.
#[derive(Clone)]
pub struct Programs(PathBuf);

pub struct Builder<'a> {
    request: &'a Request<'a>,
    _undo: Undo,
    pub exchange: Exchange,
    pub invocations: Vec<Invocation>,
    /// Every file that the first build wrote.
    pub written: BTreeSet<PathBuf>,
    pub duration: Duration,
    /// The run command goes through the build tool, which must take the programs for current.
    pub keeps_programs_current: bool,
    roots: Vec<PathBuf>,
    originals: BTreeMap<PathBuf, Original>,
    count: usize,
}

impl<'a> Builder<'a> {
    pub fn new(request: &'a Request) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("speedup-").tempdir_in(&request.cache);
        let folder = folder.map_err(cannot_use(&request.cache))?.keep();
        let script = [b"set -- ", &quoted(&folder.join("leader"))[..], b"\n", END_COMMAND.as_bytes()].concat();
        let rest = [b"sh ", &quoted(&folder.join("restore"))[..], b"\nrm -rf ", &quoted(&folder)].concat();
        let undo = Undo::start(&[script, rest].concat()).map_err(cannot_use(&folder))?;
        Ok(Self {
            request,
            _undo: undo,
            exchange: Exchange::create(&folder)?,
            invocations: vec![],
            written: BTreeSet::new(),
            duration: Duration::ZERO,
            keeps_programs_current: false,
            roots: vec![request.project.clone()],
            originals: BTreeMap::new(),
            count: 0,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.exchange.folder
    }

    /// Runs a command that the watcher ends if this process is killed.
    pub fn supervise(&self, command: &Command, limit: Duration, deadline: Deadline) -> Result<Finished> {
        let (leader, mut watched) = (self.folder().join("leader"), Command::new("sh"));
        watched.args(["-c", r#"echo $$ > "$0"; exec "$@""#]).arg(&leader).arg(command.get_program());
        watched.args(command.get_args()).envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let finished = process::run(&mut watched, limit, deadline);
        fs::remove_file(leader).ok();
        finished
    }

    /// Builds the sources as they are, and learns how.
    pub fn build_first(&mut self, deadline: Deadline) -> Result<Programs> {
        let (before, start, date) = (self.listing(), Instant::now(), SystemTime::now());
        self.run_build(deadline)?.map_err(|finished| failure("the build", &self.request.build, &finished))?;
        self.duration = start.elapsed();
        self.invocations = self.exchange.recorded();
        self.invocations.retain(|own| own.sources().iter().all(|source| own.folder.join(source).is_file()));
        if self.invocations.is_empty() {
            return Err(Diagnostic::unusable("the build compiled no source through `CC`, `CXX` or `optitrust cc`")
                .help("have it compile every source, as `make -B` and `cmake --build build --clean-first` do")
                .help("if the Makefile sets `CC` itself, override that, as in --build 'make -B CC=\"$CC\"'")
                .help(
                    "CMake and Meson read `CC` when they first configure a folder: do that in the build command too",
                ));
        }
        // The build folder may lie outside the project. What others write to a shared folder is not its product.
        let shared =
            Vec::from_iter([Some(env::temp_dir()), env::home_dir()].into_iter().flatten().flat_map(fs::canonicalize));
        let places = self.invocations.iter().flat_map(|own| {
            let outputs = own.sources().into_iter().map(|source| own.output(source));
            outputs.chain([own.folder.clone()])
        });
        for place in BTreeSet::from_iter(places.filter_map(|place| place.canonicalize().ok())) {
            if !shared.contains(&place)
                && !self.roots.iter().any(|root| place.starts_with(root) || root.starts_with(&place))
            {
                self.roots.push(place);
            }
        }
        let is_new = |path: &PathBuf| {
            let slack = Duration::from_millis(20);
            path.starts_with(&self.request.project)
                || path.metadata().and_then(|it| it.modified()).is_ok_and(|written| written + slack >= date)
        };
        self.written = self.listing().written_since(&before).into_iter().filter(is_new).collect();
        self.save_originals().map_err(cannot_use(self.folder()))?;
        self.copy_programs()
    }

    fn save_originals(&mut self) -> io::Result<()> {
        let mut script = vec![];
        for (path, kind) in self.written.iter().filter_map(|path| Some((path, product(path)?))) {
            let (copy, date) =
                (self.folder().join(format!("first-{}", self.originals.len())), path.metadata()?.modified()?);
            install(path, &copy, date)?;
            let (path_word, copy_word) = (quoted(path), quoted(&copy));
            script.extend([b"rm -f ", &path_word[..], b"; cp -p ", &copy_word, b" ", &path_word, b"\n"].concat());
            self.originals.insert(path.clone(), Original { kind, copy, date });
        }
        fs::write(self.folder().join("restore"), script)
    }

    /// Builds with these texts for their sources. The inner error is the build's own.
    pub fn build(
        &mut self,
        texts: &[(&Path, Vec<u8>)],
        deadline: Deadline,
    ) -> Result<std::result::Result<Programs, Finished>> {
        self.exchange.offer(texts.iter().map(|(source, text)| (*source, &text[..])))?;
        for stale in self.outputs_of(texts.iter().map(|own| own.0)).iter().chain(self.programs()) {
            if self.originals.contains_key(stale) {
                fs::remove_file(stale).ok();
            }
        }
        let (before, start) = (self.listing(), Instant::now());
        let built = self.run_build(deadline).and_then(|built| match built {
            Ok(()) => self.copy_programs().map(Ok),
            Err(finished) => Ok(Err(finished)),
        });
        self.duration = start.elapsed();
        self.exchange.offer([])?;
        self.restore(&before)?;
        built
    }

    /// Puts back the first build's products, and removes any others that have been made since.
    fn restore(&self, before: &Listing) -> Result<()> {
        let after = self.listing();
        let written = BTreeSet::from_iter(after.written_since(before));
        for (path, original) in self.originals.iter().filter(|(path, _)| written.contains(*path) || !after.has(path)) {
            if path.parent().is_some_and(Path::is_dir) {
                install(&original.copy, path, original.date).map_err(cannot_use(path))?;
            }
        }
        let is_stray = |path: &&PathBuf| {
            path.starts_with(&self.request.project) && !self.originals.contains_key(*path) && product(path).is_some()
        };
        written.iter().filter(is_stray).try_for_each(|path| fs::remove_file(path).map_err(cannot_use(path)))
    }

    /// Puts a build's programs where the run command looks for them. Returns their stamps.
    pub fn install(&self, programs: &Programs) -> Result<Vec<(PathBuf, Option<Stamp>)>> {
        let date = if self.keeps_programs_current { SystemTime::now() } else { SystemTime::UNIX_EPOCH + LONG_AGO };
        let mut installed = vec![];
        for (number, path) in self.programs().enumerate() {
            let copy = programs.0.join(number.to_string());
            if copy.exists() && path.parent().is_some_and(Path::is_dir) {
                install(&copy, path, date).map_err(cannot_use(path))?;
                installed.push((path.clone(), Stamp::of(path)));
            }
        }
        Ok(installed)
    }

    /// Leaves the project as the first build did, but for the code of these sources, which is dated for the next build
    /// to make again.
    pub fn finish<'b>(self, outdated: impl IntoIterator<Item = &'b Path>) {
        let mut outputs = self.outputs_of(outdated);
        outputs.retain(|output| self.originals.contains_key(output));
        drop(self);
        for output in outputs {
            File::open(output).and_then(|file| file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO)).ok();
        }
    }

    fn outputs_of<'b>(&self, sources: impl IntoIterator<Item = &'b Path>) -> Vec<PathBuf> {
        let sources = BTreeSet::from_iter(sources.into_iter().filter_map(|source| source.canonicalize().ok()));
        let outputs = self.invocations.iter().flat_map(|own| {
            let is_meant = |source: &&str| own.folder.join(source).canonicalize().is_ok_and(|it| sources.contains(&it));
            own.sources().into_iter().filter(is_meant).map(|source| own.output(source)).collect::<Vec<_>>()
        });
        outputs.filter_map(|output| output.canonicalize().ok()).collect()
    }

    fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        self.originals.iter().filter(|(_, original)| original.kind == Product::Program).map(|(path, _)| path)
    }

    fn copy_programs(&mut self) -> Result<Programs> {
        self.count += 1;
        let folder = self.folder().join(format!("build-{}", self.count));
        fs::create_dir(&folder).map_err(cannot_use(&folder))?;
        for (number, path) in self.programs().enumerate().filter(|(_, path)| path.exists()) {
            fs::copy(path, folder.join(number.to_string())).map_err(cannot_use(path))?;
        }
        Ok(Programs(folder))
    }

    fn listing(&self) -> Listing {
        Listing::new(&self.roots, &self.request.cache)
    }

    fn run_build(&self, deadline: Deadline) -> Result<std::result::Result<(), Finished>> {
        let mut command = Command::new("sh");
        command.arg("-c").arg(&self.request.build).env(exchange::VARIABLE, self.folder());
        for (variable, usual) in [("CC", "cc"), ("CXX", "c++")] {
            command.env(variable, launcher_for(&self.request.executable, variable, usual));
        }
        command.env("OPTITRUST_SCRIPTS", &self.request.scripts.0);
        let finished = self.supervise(&command, Duration::MAX, deadline)?;
        Ok(if finished.succeeded() { Ok(()) } else { Err(finished) })
    }
}

/// A value for `CC` or `CXX` that still works after the run, since CMake and Meson remember it.
fn launcher_for(executable: &Path, variable: &str, usual: &str) -> String {
    let compiler = env::var(variable).ok().filter(|name| !name.trim().is_empty()).unwrap_or_else(|| usual.into());
    let name = executable.file_name().unwrap_or_default();
    let on_path =
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).find_map(|it| it.join(name).canonicalize().ok());
    let program = if on_path.as_deref() == Some(executable) { Path::new(name) } else { executable };
    format!("{} cc {compiler}", String::from_utf8_lossy(&quoted(program)))
}

fn product(path: &Path) -> Option<Product> {
    let mut start = [0; 18];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).ok()?;
    // The last two bytes are the ELF file's type, of which 1 is relocatable. The third signature is LLVM's bitcode.
    match start {
        [0x7f, b'E', b'L', b'F', .., 2 | 3, 0] => Some(Product::Program),
        _ => {
            [&b"\x7fELF"[..], b"!<arch>", b"BC\xc0\xde"].iter().any(|it| start.starts_with(it)).then_some(Product::Part)
        }
    }
}

/// A running program cannot be written to, but it can be removed.
fn install(from: &Path, to: &Path, date: SystemTime) -> io::Result<()> {
    optitrust_process::uninterrupted(|| {
        fs::remove_file(to).ok();
        fs::copy(from, to)?;
        File::open(to)?.set_modified(date)
    })
}
