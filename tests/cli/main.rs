//! The `optitrust` binary, run as users run it. One test binary, since linking is slow.

mod bench;
mod outputs;
mod sandbox;
mod usage;
mod verify;
mod diff;
mod replay_verify;
mod script_manual;
mod scripts;
mod targets;
mod trace;
