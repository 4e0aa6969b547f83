//! Standard error: messages, and a bar on a terminal for work that takes over half a second.

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::{
    io::Write,
    sync::{LazyLock, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Draws nothing unless standard error is a terminal.
static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes a line above the bar. There is nobody to tell if that fails.
pub fn say(line: &str) {
    let _ = SCREEN.suspend(|| writeln!(anstream::stderr(), "{line}"));
}

/// A bar that is cleared when dropped.
pub struct Progress {
    bar: ProgressBar,
    painter: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

/// For work of unknown length.
pub fn spinner(message: &str) -> Progress {
    Progress::start("{spinner} {msg} {elapsed}", message, Duration::ZERO)
}

/// For work that takes at most `budget`.
pub fn countdown(message: &str, budget: Duration) -> Progress {
    Progress::start("{bar:30} {elapsed} {msg}", message, budget)
}

impl Progress {
    pub fn set_message(&self, message: String) {
        self.bar.set_message(message);
    }

    fn start(template: &str, message: &str, budget: Duration) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let length = budget.as_millis().try_into().ok();
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden()).with_style(style);
        bar.set_message(message.to_owned());
        let (alive, ended) = mpsc::channel::<()>();
        let painted = bar.clone();
        let painter = thread::spawn(move || {
            let goes_on = |wait| ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
            if goes_on(DELAY) {
                SCREEN.add(painted.clone());
                while goes_on(TICK) {
                    painted.set_position(painted.elapsed().min(budget).as_millis() as u64);
                }
            }
        });
        Self { bar, painter: Some((alive, painter)) }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((alive, painter)) = self.painter.take() {
            drop(alive);
            let _ = painter.join();
        }
        self.bar.finish_and_clear();
    }
}
