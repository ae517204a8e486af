//! The errors and notes of `boxhop export`.

use std::fmt::{self, Display, Formatter};

use crate::cli::export::wasm::{WASM_TARGET, WasmBuildError, WasmBuildStep};

impl Display for WasmBuildError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoHomeFolder => write!(out, "there is no home folder to build the page's program in"),
            Self::Io { cache, cause } => write!(out, "can't build the page's program in {}: {cause}", cache.display()),
            Self::CrateUnknown => write!(
                out,
                "give the folder of this program's crate with `--crate`; the program has kinds or abilities of its own, \
                 so the page must be built from that crate"
            ),
            Self::RustMissing => {
                write!(out, "`export` needs Rust to build the page's program; install it from https://rustup.rs")
            }
            Self::TargetMissing => write!(
                out,
                "`export` needs Rust's WebAssembly library; install it with `rustup target add {WASM_TARGET}`. If your \
                 Rust doesn't come from rustup, install its `rust-std` package for that target"
            ),
            Self::TargetAddedToOtherRust { sysroot } => write!(
                out,
                "`export` needs Rust's WebAssembly library; `rustup target add {WASM_TARGET}` has installed it, but the \
                 `rustc` in use, from {}, isn't rustup's. Put rustup's folder, such as ~/.cargo/bin, first on PATH, or \
                 install that Rust's own `rust-std` package for the target",
                sysroot.display()
            ),
            Self::UnreadableCargoConfig(cause) => write!(out, "can't read cargo's settings: {cause}"),
            Self::CannotRunCargo(cause) => write!(out, "`export` needs cargo, and can't run it: {cause}"),
            Self::CargoFailed => write!(out, "cargo couldn't build the page's program; its error is in the terminal"),
        }
    }
}

impl Display for WasmBuildStep {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::AddingTarget => write!(out, "fetching Rust's WebAssembly library: rustup target add {WASM_TARGET}"),
            Self::BuildingBoxhop => {
                write!(out, "building the page's program; this takes a few minutes, but only the first time")
            }
            Self::BuildingCrate(folder) => write!(out, "building the page's program from {}", folder.display()),
        }
    }
}
