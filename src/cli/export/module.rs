//! Builds the page's program, which is this one compiled to WebAssembly: from source that the binary carries or, if it
//! has kinds of its own, from the crate that it was built from.

use std::ffi::{OsStr, OsString};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use etcetera::BaseStrategy;
use include_dir::{Dir, include_dir};
use rustc_hash::FxBuildHasher;
use serde_json::Value;

use crate::cli::output;
use crate::format::Bundle;
use crate::frontend::write_atomically;
use crate::kinds;
use crate::rules::{Kinds, Problem};

const TARGET: &str = "wasm32-unknown-unknown";
/// Small, with overflow checked as it is here.
const PROFILE: [&str; 8] = [
    "inherits='release'",
    "opt-level=2",
    "package.boxhop.opt-level='s'",
    "lto=true",
    "panic='abort'",
    "strip=true",
    "debug=false",
    "overflow-checks=true",
];

static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");

pub fn for_kinds(kinds: &Kinds, own_crate: Option<&Path>) -> Result<Vec<u8>, Problem> {
    let cache = etcetera::base_strategy::choose_native_strategy().map(|base| base.cache_dir().join("boxhop"));
    let cache = cache.map_err(|_| Problem::new("there is no home folder to build the page's program in"))?;
    let failed =
        |cause: io::Error| Problem::new(format!("can't build the page's program in {}: {cause}", cache.display()));
    if own_crate.is_none() && kinds.source_paths() == kinds::built_in().source_paths() {
        return stock(&cache, failed);
    }
    let Some(folder) = own_crate.map(PathBuf::from).or(env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)) else {
        return Err(Problem::new(
            "this build has kinds or abilities of its own, which the page must be built with; give its crate's folder with `--crate`",
        ));
    };
    let program = env::current_exe().map_err(failed)?;
    let is_an_example = program.parent().is_some_and(|folder| folder.ends_with("examples"));
    let which =
        [if is_an_example { "--example" } else { "--bin" }.into(), program.file_stem().unwrap_or_default().into()];
    output::note(format!("building the page's program from {}", folder.display()));
    let folder = folder.canonicalize().map_err(|cause| Problem::new(cause.to_string()).in_file(folder.display()))?;
    require_target(&folder)?;
    build(&folder, &which, &configured_rustflags(&folder)?, &cache)
}

fn stock(cache: &Path, failed: impl Fn(io::Error) -> Problem + Copy) -> Result<Vec<u8>, Problem> {
    let (sources, assets, manifest) = (Bundle::embedded(&SOURCE), Bundle::built_in(), manifest());
    let mut files = vec![
        (PathBuf::from("Cargo.toml"), manifest.as_bytes()),
        ("Cargo.lock".into(), include_bytes!("../../../Cargo.lock")),
        ("build.rs".into(), include_bytes!("../../../build.rs")),
    ];
    for (folder, bundle) in [("src", &sources), ("assets", &assets)] {
        files.extend(bundle.iter().map(|(path, bytes)| (Path::new(folder).join(path), bytes)));
    }
    let (built, source) =
        (cache.join(format!("page-{:016x}.wasm", FxBuildHasher.hash_one(&files))), cache.join("source"));
    if let Ok(module) = fs::read(&built) {
        return Ok(module);
    }
    // Another export may be at the same work.
    let _lock = fs::create_dir_all(cache)
        .and_then(|()| fs::File::create(cache.join(".lock")))
        .and_then(|it| it.lock().map(|()| it));
    if let Ok(module) = fs::read(&built) {
        return Ok(module);
    }
    require_target(cache)?;
    output::note("building the page's program, which takes a minute or two this once");
    _ = fs::remove_dir_all(&source);
    for (path, bytes) in files.iter().map(|(path, bytes)| (source.join(path), bytes)) {
        fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, bytes)).map_err(failed)?;
    }
    // The user's own rustflags are for other programs.
    let module =
        build(&source, &["--bin", "boxhop", "--no-default-features", "--locked"].map(OsString::from), &[], cache)?;
    write_atomically(&built, &module).map_err(failed).map(|()| module)
}

/// Without the targets whose files aren't carried, and in no other workspace.
fn manifest() -> String {
    let mut manifest: toml::Table = include_str!("../../../Cargo.toml").parse().expect("cargo has read it");
    manifest.retain(|key, _| !["example", "test", "bench"].contains(&key));
    manifest.insert("workspace".into(), toml::Table::new().into());
    manifest.to_string()
}

/// Fails unless the `rustc` that cargo uses in `folder` can build for the page. It may ask rustup to mend that.
fn require_target(folder: &Path) -> Result<(), Problem> {
    let ask_rustc = |what: &str| {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        match rustc.args(["--print", what, "--target", TARGET]).current_dir(folder).output() {
            Ok(answer) => Ok(PathBuf::from(String::from_utf8_lossy(&answer.stdout).trim())),
            Err(_) => {
                Err(Problem::new("`export` needs Rust to build the page's program; install it from https://rustup.rs"))
            }
        }
    };
    if ask_rustc("target-libdir")?.is_dir() {
        return Ok(());
    }
    output::note(format!("fetching Rust's WebAssembly library: rustup target add {TARGET}"));
    let added = Command::new("rustup").args(["target", "add", TARGET]).current_dir(folder).output();
    if ask_rustc("target-libdir")?.is_dir() {
        return Ok(());
    }
    let advice = if added.is_ok_and(|rustup| rustup.status.success()) {
        format!(
            "`rustup target add {TARGET}` has installed it, but the `rustc` in use, from {}, isn't rustup's. Put rustup's \
             folder, such as ~/.cargo/bin, first on PATH, or install that Rust's own `rust-std` package for the target",
            ask_rustc("sysroot")?.display()
        )
    } else {
        format!(
            "install it with `rustup target add {TARGET}`, or as your Rust's own `rust-std` package for that target"
        )
    };
    Err(Problem::new(format!("`export` needs Rust's WebAssembly library; {advice}")))
}

/// The flags that a plain `cargo build` for the page's target would give `rustc` in `folder`.
fn configured_rustflags(folder: &Path) -> Result<Vec<String>, Problem> {
    let flags = cargo_config2::Config::load_with_cwd(folder).and_then(|config| config.rustflags(TARGET));
    match flags {
        Ok(flags) => Ok(flags.map(|flags| flags.flags).unwrap_or_default()),
        Err(cause) => Err(Problem::new(format!("can't read cargo's settings: {cause}")).in_file(folder.display())),
    }
}

/// The program of the crate in `folder` that is `chosen` by these arguments.
fn build(folder: &Path, chosen: &[OsString], own_flags: &[String], cache: &Path) -> Result<Vec<u8>, Problem> {
    let mut flags: Vec<OsString> = own_flags.iter().map(OsString::from).collect();
    flags.extend(hiding_paths(folder, cache));
    flags.push("-Ctarget-feature=+simd128".into());
    let mut cargo = Command::new("cargo");
    cargo.args([
        "build",
        "--quiet",
        "--target",
        TARGET,
        "--profile",
        "page",
        "--message-format",
        "json-render-diagnostics",
    ]);
    cargo.args(PROFILE.map(|setting| format!("--config=profile.page.{setting}"))).args(chosen);
    cargo.arg("--target-dir").arg(cache.join("target")).env("CARGO_ENCODED_RUSTFLAGS", flags.join(OsStr::new("\x1f")));
    let built = cargo.current_dir(folder).stderr(Stdio::inherit()).output();
    let built = built.map_err(|cause| Problem::new(format!("`export` needs cargo, and can't run it: {cause}")))?;
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().map_while(Result::ok);
    let program = messages.filter_map(|it| it["executable"].as_str().map(PathBuf::from)).last();
    let module = program.filter(|_| built.status.success()).and_then(|path| fs::read(path).ok());
    module.ok_or_else(|| Problem::new("cargo couldn't build the page's program, for the reason above"))
}

/// A panic's message names its source file, and that would say whose machine this is. The last flag that fits counts.
fn hiding_paths(folder: &Path, cache: &Path) -> Vec<OsString> {
    let home = env::home_dir();
    let of_cargo = env::var_os("CARGO_HOME").map(PathBuf::from).or(home.as_ref().map(|home| home.join(".cargo")));
    // Each has the name of the registry that it is from.
    let registries = of_cargo.iter().flat_map(|it| fs::read_dir(it.join("registry/src"))).flatten().flatten();
    let others =
        [env::var_os("RUSTUP_HOME").map(PathBuf::from), folder.parent().map(PathBuf::from), Some(cache.into())];
    let mut all = Vec::from_iter(
        [home, of_cargo.clone()].into_iter().chain(others).flatten().chain(registries.map(|it| it.path())),
    );
    all.extend([folder.into(), env!("CARGO_MANIFEST_DIR").into()]);
    all.sort_by_key(|path| path.as_os_str().len());
    let flag = |path: &PathBuf| [OsString::from("--remap-path-prefix="), path.into(), "=".into()].join(OsStr::new(""));
    all.iter().filter(|path| path.parent().is_some()).map(flag).collect()
}
