//! Builds the program for an exported page, which is this same program compiled to WebAssembly.
//!
//! Plain boxhop is built from a copy of its source that the binary embeds. A program with kinds or abilities of its own
//! is built from its crate. A program from `scripts/release` carries its pages, and builds nothing.

use std::ffi::{OsStr, OsString};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use etcetera::BaseStrategy;
use include_dir::{Dir, include_dir};
use rustc_hash::FxBuildHasher;

use crate::cli::console;
use crate::format::Bundle;
use crate::frontend::write_atomically;
use crate::kinds;
use crate::page::html;
use crate::rules::{Detail, Kinds, Problem};

/// The Rust target that a page's program is compiled for.
pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// The settings of the cargo profile for a page. They keep the program small, and check overflow as native builds do.
const PAGE_PROFILE: [&str; 7] = [
    "inherits='release'",
    "opt-level=2",
    "package.boxhop.opt-level='s'",
    "lto=true",
    "panic='abort'",
    "debug=false",
    "overflow-checks=true",
];
/// The separator between flags in the variable `CARGO_ENCODED_RUSTFLAGS`.
const RUSTFLAGS_SEPARATOR: &str = "\x1f";

#[cfg(carries_pages)]
const CARRIED_EDITOR_PAGE: Option<&str> = Some(include_str!(env!("BOXHOP_EDITOR_PAGE")));
#[cfg(not(carries_pages))]
const CARRIED_EDITOR_PAGE: Option<&str> = None;

/// Which page a module is for.
#[derive(Clone, Copy, Hash, PartialEq)]
enum Page {
    Game,
    Editor,
}

static BOXHOP_SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");

/// Why a page's program couldn't be built.
#[derive(Debug)]
pub enum WasmBuildError {
    NoHomeFolder,
    /// Reading or writing a file failed while building in this cache folder.
    Io {
        cache: PathBuf,
        cause: io::Error,
    },
    /// The program has its own kinds or abilities, but the folder of its crate isn't known.
    CrateUnknown,
    RustMissing,
    /// Rust's library for WebAssembly isn't installed, and rustup couldn't add it.
    TargetMissing,
    /// Rustup added Rust's library for WebAssembly, but the `rustc` in use comes from this other installation.
    TargetAddedToOtherRust {
        sysroot: PathBuf,
    },
    UnreadableCargoConfig(cargo_config2::Error),
    CannotRunCargo(io::Error),
    CargoFailed,
}

impl Detail for WasmBuildError {}

/// A note that a slow step of building a page's program is starting.
#[derive(Debug)]
pub enum WasmBuildStep {
    AddingTarget,
    BuildingBoxhop,
    BuildingCrate(PathBuf),
}

/// Returns the module of a game's page with these `kinds`, encoded for HTML. `crate_folder` is the value of `--crate`.
pub fn game_module(kinds: &Kinds, crate_folder: Option<&Path>) -> Result<String, Problem> {
    match carried_editor_page(kinds, crate_folder).and_then(html::game_module_in) {
        Some(module) => Ok(module.into()),
        None => Ok(html::encode(&build_for_kinds(Page::Game, kinds, crate_folder)?)),
    }
}

/// Returns the HTML of the editor's page for these `kinds`. `crate_folder` is the value of `--crate`.
pub fn editor_page(kinds: &Kinds, crate_folder: Option<&Path>) -> Result<String, Problem> {
    if let Some(page) = carried_editor_page(kinds, crate_folder) {
        return Ok(page.into());
    }
    let game_module = game_module(kinds, crate_folder)?;
    Ok(html::editor_page(&build_for_kinds(Page::Editor, kinds, crate_folder)?, &game_module))
}

fn carried_editor_page(kinds: &Kinds, crate_folder: Option<&Path>) -> Option<&'static str> {
    CARRIED_EDITOR_PAGE.filter(|_| crate_folder.is_none() && are_built_in(kinds))
}

fn are_built_in(kinds: &Kinds) -> bool {
    kinds.source_paths() == kinds::built_in().source_paths()
}

/// Returns the bytes of the WebAssembly program for a `page` with these `kinds`, building it if necessary.
fn build_for_kinds(page: Page, kinds: &Kinds, crate_folder: Option<&Path>) -> Result<Vec<u8>, Problem> {
    let folders = etcetera::base_strategy::choose_native_strategy();
    let cache = folders.map_err(|_| Problem::new(WasmBuildError::NoHomeFolder))?.cache_dir().join("boxhop");
    if let Some(folder) = crate_folder {
        return build_users_crate(page, folder, &cache);
    }
    // A program with only the built-in kinds and abilities can be built from the source that boxhop embeds.
    if are_built_in(kinds) {
        return build_plain_boxhop(page, &cache);
    }
    // `cargo run` sets this variable to the folder of the crate that it runs.
    let folder = env::var_os("CARGO_MANIFEST_DIR").ok_or_else(|| Problem::new(WasmBuildError::CrateUnknown))?;
    build_users_crate(page, Path::new(&folder), &cache)
}

/// Compiles the binary or example that is now running, from the crate in `folder`, to WebAssembly.
fn build_users_crate(page: Page, folder: &Path, cache: &Path) -> Result<Vec<u8>, Problem> {
    let this_program = env::current_exe().map_err(|cause| io_problem(cache, cause))?;
    let is_example = this_program.parent().is_some_and(|parent| parent.ends_with("examples"));
    let target_option = OsStr::new(if is_example { "--example" } else { "--bin" });
    let target_name = this_program.file_stem().unwrap_or_default();

    console::print_note(WasmBuildStep::BuildingCrate(folder.into()));
    let folder = folder.canonicalize().map_err(|cause| Problem::new(cause.to_string()).in_file(folder.display()))?;
    ensure_wasm_target(&folder)?;
    run_cargo_build(page, &folder, &[target_option, target_name], &configured_rustflags(&folder)?, cache)
}

/// Compiles boxhop's embedded source to WebAssembly. The result is kept in `cache` under a hash of that source, so each
/// version of boxhop is built only once.
fn build_plain_boxhop(page: Page, cache: &Path) -> Result<Vec<u8>, Problem> {
    let manifest = standalone_manifest();
    let sources = Bundle::embedded(&BOXHOP_SOURCE);
    let assets = Bundle::built_in();
    let mut files = vec![
        (PathBuf::from("Cargo.toml"), manifest.as_bytes()),
        ("Cargo.lock".into(), include_bytes!("../../../Cargo.lock")),
        ("build.rs".into(), include_bytes!("../../../build.rs")),
    ];
    files.extend(sources.iter().map(|(path, bytes)| (Path::new("src").join(path), bytes)));
    files.extend(assets.iter().map(|(path, bytes)| (Path::new("assets").join(path), bytes)));

    let cached_program = cache.join(format!("page-{:016x}.wasm", FxBuildHasher.hash_one((page, &files))));
    if let Ok(program) = fs::read(&cached_program) {
        return Ok(program);
    }
    // Another export may be building the same program, so wait for it and then look again.
    let _lock = lock_cache(cache);
    if let Ok(program) = fs::read(&cached_program) {
        return Ok(program);
    }

    ensure_wasm_target(cache)?;
    console::print_note(WasmBuildStep::BuildingBoxhop);
    let source_folder = cache.join("source");
    replace_folder(&source_folder, &files).map_err(|cause| io_problem(cache, cause))?;
    let cargo_arguments = ["--bin", "boxhop", "--locked"].map(OsStr::new);
    // The user's own rustflags are meant for their other programs, so none are passed.
    let program = run_cargo_build(page, &source_folder, &cargo_arguments, &[], cache)?;
    write_atomically(&cached_program, &program).map_err(|cause| io_problem(cache, cause))?;
    Ok(program)
}

/// Waits until no other export is building in `cache`, and returns a file that keeps others out until it is dropped.
fn lock_cache(cache: &Path) -> io::Result<fs::File> {
    fs::create_dir_all(cache)?;
    let file = fs::File::create(cache.join(".lock"))?;
    file.lock()?;
    Ok(file)
}

/// Deletes `folder` and creates it again with exactly these `files`, each given as a relative path and its content.
fn replace_folder(folder: &Path, files: &[(PathBuf, &[u8])]) -> io::Result<()> {
    _ = fs::remove_dir_all(folder);
    for (relative_path, bytes) in files {
        let path = folder.join(relative_path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

fn io_problem(cache: &Path, cause: io::Error) -> Problem {
    Problem::new(WasmBuildError::Io { cache: cache.into(), cause })
}

/// Returns boxhop's `Cargo.toml`, adapted to its embedded source. It lists no examples, tests or benchmarks, whose
/// files aren't embedded, and it is its own workspace, in case the cache folder lies inside another.
fn standalone_manifest() -> String {
    let mut manifest: toml::Table = include_str!("../../../Cargo.toml").parse().expect("cargo has already parsed it");
    manifest.retain(|key, _| !["example", "test", "bench"].contains(&key));
    manifest.insert("workspace".into(), toml::Table::new().into());
    manifest.to_string()
}

/// Makes sure that the `rustc` which cargo uses in `folder` can compile to WebAssembly. If it can't, this asks rustup to
/// add that target, and fails with advice if that doesn't help.
fn ensure_wasm_target(folder: &Path) -> Result<(), Problem> {
    if ask_rustc_for_path("target-libdir", folder)?.is_dir() {
        return Ok(());
    }
    console::print_note(WasmBuildStep::AddingTarget);
    let rustup = Command::new("rustup").args(["target", "add", WASM_TARGET]).current_dir(folder).output();
    if ask_rustc_for_path("target-libdir", folder)?.is_dir() {
        return Ok(());
    }
    if rustup.is_ok_and(|output| output.status.success()) {
        let sysroot = ask_rustc_for_path("sysroot", folder)?;
        return Err(Problem::new(WasmBuildError::TargetAddedToOtherRust { sysroot }));
    }
    Err(Problem::new(WasmBuildError::TargetMissing))
}

/// Runs `rustc --print ITEM` for the WebAssembly target in `folder`, and returns the path that it prints.
fn ask_rustc_for_path(item: &str, folder: &Path) -> Result<PathBuf, Problem> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--print", item, "--target", WASM_TARGET]).current_dir(folder);
    let output = rustc.output().map_err(|_| Problem::new(WasmBuildError::RustMissing))?;
    Ok(PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()))
}

/// Returns the flags that the user's cargo settings would pass to `rustc` for a WebAssembly build in `folder`.
fn configured_rustflags(folder: &Path) -> Result<Vec<String>, Problem> {
    match cargo_config2::Config::load_with_cwd(folder).and_then(|config| config.rustflags(WASM_TARGET)) {
        Ok(Some(rustflags)) => Ok(rustflags.flags),
        Ok(None) => Ok(Vec::new()),
        Err(cause) => Err(Problem::new(WasmBuildError::UnreadableCargoConfig(cause)).in_file(folder.display())),
    }
}

/// Runs `cargo build` for WebAssembly on the crate in `folder`, and returns the bytes of the program that it built.
/// `cargo_arguments` choose the binary, and the build's files go into `cache`.
fn run_cargo_build(
    page: Page,
    folder: &Path,
    cargo_arguments: &[&OsStr],
    user_rustflags: &[String],
    cache: &Path,
) -> Result<Vec<u8>, Problem> {
    let mut rustflags: Vec<OsString> = user_rustflags.iter().map(OsString::from).collect();
    rustflags.extend(flags_to_hide_local_paths(folder, cache));
    rustflags.push("-Ctarget-feature=+simd128".into());
    // The profile's own `strip` has no effect on a package that has settings of its own.
    rustflags.push("-Cstrip=symbols".into());
    if page == Page::Editor {
        rustflags.push("--cfg=editor_page".into());
    }

    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--target", WASM_TARGET, "--profile", "page"]);
    cargo.args(["--message-format", "json-render-diagnostics"]);
    cargo.args(PAGE_PROFILE.map(|setting| format!("--config=profile.page.{setting}")));
    if page == Page::Editor {
        // The editor's libraries are large, so they are optimised for size too.
        cargo.arg("--config=profile.page.opt-level='s'");
    }
    cargo.args(cargo_arguments);
    cargo.arg("--target-dir").arg(cache.join(if page == Page::Editor { "editor-target" } else { "target" }));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rustflags.join(OsStr::new(RUSTFLAGS_SEPARATOR)));
    cargo.current_dir(folder).stderr(Stdio::inherit());
    let output = cargo.output().map_err(|cause| Problem::new(WasmBuildError::CannotRunCargo(cause)))?;

    if output.status.success()
        && let Some(path) = last_executable(&output.stdout)
        && let Ok(program) = fs::read(path)
    {
        return Ok(program);
    }
    Err(Problem::new(WasmBuildError::CargoFailed))
}

/// Returns the path of the last executable that cargo reports having built in its JSON messages.
fn last_executable(cargo_stdout: &[u8]) -> Option<PathBuf> {
    let messages = serde_json::Deserializer::from_slice(cargo_stdout).into_iter::<serde_json::Value>();
    messages.map_while(Result::ok).filter_map(|message| message["executable"].as_str().map(PathBuf::from)).last()
}

/// Returns `rustc` flags that strip this machine's folders from the source paths in the program.
///
/// Panic messages hold those paths, so without the flags a page would reveal the user's name.
fn flags_to_hide_local_paths(crate_folder: &Path, cache: &Path) -> Vec<OsString> {
    let home = env::home_dir();
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or(home.as_ref().map(|home| home.join(".cargo")));
    let rustup_home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let crate_parent = crate_folder.parent().map(PathBuf::from);
    let mut folders: Vec<PathBuf> =
        [home, cargo_home.clone(), rustup_home, crate_parent].into_iter().flatten().collect();
    folders.push(cache.into());
    // Downloaded crates are in folders named after their registry, which may be a private one.
    if let Some(cargo_home) = cargo_home
        && let Ok(registries) = fs::read_dir(cargo_home.join("registry/src"))
    {
        folders.extend(registries.flatten().map(|registry| registry.path()));
    }
    folders.push(crate_folder.into());
    // A program that is handed out must not name the folder that it was built in.
    #[cfg(not(carries_pages))]
    folders.push(env!("CARGO_MANIFEST_DIR").into());

    // `rustc` applies the last flag that matches a path, so the longest folders must come last.
    folders.sort_by_key(|folder| folder.as_os_str().len());
    let mut flags = Vec::new();
    // The root folder has no parent. It is left out, since it would match every path.
    for folder in folders.iter().filter(|folder| folder.parent().is_some()) {
        let mut flag = OsString::from("--remap-path-prefix=");
        flag.push(folder);
        flag.push("=");
        flags.push(flag);
    }
    flags
}
