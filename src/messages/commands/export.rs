//! The errors and notes of `boxhop export`.

use std::fmt::{self, Display, Formatter};

use crate::cli::export::wasm::{WASM_TARGET, WasmBuildError, WasmBuildStep};
use crate::cli::export::{ExportError, ExportNote};

impl Display for ExportError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::OutputIsNotHtml => write!(out, "the page must end in `.html`"),
            Self::MissingArt(note) => write!(out, "the page would lack some of its art: {note}"),
        }
    }
}

impl Display for ExportNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::GameHasNoId { game_file, id } => write!(
                out,
                "add `id = \"{id}\"` to {}; it has no `id`, so changing its `name` would hide players' progress",
                game_file.display()
            ),
            Self::OutsideFile(path) => write!(
                out,
                "{} is outside the game's folder, and the parts of it that the game uses go into the page",
                path.display()
            ),
            Self::Unwinnable { level_key, reason } => write!(out, "`{level_key}` can't be won: {reason}"),
            Self::Written { page, bytes } => {
                write!(out, "{} is {:.1} MB; send that one file", page.display(), *bytes as f64 / 1e6)
            }
        }
    }
}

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
                write!(out, "building the page's program; this takes a minute or two, but only the first time")
            }
            Self::BuildingCrate(folder) => write!(out, "building the page's program from {}", folder.display()),
        }
    }
}
