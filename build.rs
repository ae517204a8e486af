//! Explains a missing or old SDL2 in one line, has a new file in `assets` embedded, and sets `cfg(has_editor)`.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    // A game's page has no editor, whatever features its crate asks for.
    println!("cargo::rustc-check-cfg=cfg(has_editor)");
    if cfg!(feature = "editor") && std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family != "wasm") {
        println!("cargo::rustc-cfg=has_editor");
    }
    #[cfg(feature = "sdl")]
    find_sdl();
}

#[cfg(feature = "sdl")]
fn find_sdl() {
    /// The first with `SDL_RenderSetVSync`.
    const OLDEST: &str = "2.0.18";
    let is_found = || pkg_config::Config::new().atleast_version(OLDEST).probe("sdl2").is_ok();
    // Windows has no pkg-config; its linker looks for SDL2.lib itself. A page needs no SDL.
    if std::env::var_os("CARGO_CFG_UNIX").is_some() && !is_found() {
        let found = pkg_config::probe_library("sdl2").map_or("none".into(), |library| library.version);
        println!(
            "cargo::error=boxhop needs SDL {OLDEST} or a later SDL2, and found {found}. Install it with \
             `sudo apt install libsdl2-dev pkg-config`, `sudo dnf install SDL2-devel`, \
             `sudo pacman -S sdl2 pkgconf` or `brew install sdl2 pkgconf`; \
             or build with --no-default-features to play in a terminal."
        );
    }
}
