//! Explains a missing or old SDL2 in one line, has a new file in `assets` embedded, and sets `cfg(has_editor)` and
//! `cfg(carries_pages)`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rustc-check-cfg=cfg(has_editor, carries_pages)");
    let is_page = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    let is_games_page = is_page && env::var_os("CARGO_CFG_EDITOR_PAGE").is_none();
    if cfg!(feature = "editor") && !is_games_page {
        println!("cargo::rustc-cfg=has_editor");
    }
    // `scripts/release` names a page that `export --editor` wrote, so that the program exports with no Rust.
    println!("cargo::rerun-if-env-changed=BOXHOP_EDITOR_PAGE");
    if env::var_os("BOXHOP_EDITOR_PAGE").is_some() {
        println!("cargo::rustc-cfg=carries_pages");
    }
    #[cfg(feature = "sdl")]
    if !cfg!(feature = "static-sdl") {
        find_sdl();
    }
}

#[cfg(feature = "sdl")]
fn find_sdl() {
    /// The first with `SDL_RenderSetVSync`.
    const OLDEST: &str = "2.0.18";
    let is_found = || pkg_config::Config::new().atleast_version(OLDEST).probe("sdl2").is_ok();
    // A build for Windows compiles its own SDL, and a page needs none.
    if env::var_os("CARGO_CFG_UNIX").is_some() && !is_found() {
        let found = pkg_config::probe_library("sdl2").map_or("none".into(), |library| library.version);
        println!(
            "cargo::error=boxhop needs SDL {OLDEST} or a later SDL2, and found {found}. Install it with \
             `sudo apt install libsdl2-dev pkg-config`, `sudo dnf install SDL2-devel`, \
             `sudo pacman -S sdl2 pkgconf` or `brew install sdl2 pkgconf`; \
             or build with --no-default-features to play in a terminal."
        );
    }
}
