//! The `optitrust` binary, run as users run it. One test binary, since linking is slow.

mod advice;
mod arithmetic;
mod bench;
mod builds;
mod diff;
mod guards;
mod images;
mod micropic;
mod optimize;
mod outputs;
mod pic;
mod pins;
mod projects;
mod properties;
mod replay_verify;
mod sandbox;
mod script_manual;
mod scripts;
mod search;
mod signals;
mod targets;
mod trace;
mod tune;
mod usage;
mod verify;
