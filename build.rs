//! Embeds `assets/levels`, so that the binary runs from anywhere, and explains a missing SDL2 in one line.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    #[cfg(feature = "sdl")]
    find_sdl();
    embed_levels()
}

#[cfg(feature = "sdl")]
fn find_sdl() {
    // Windows has no pkg-config; its linker looks for SDL2.lib itself.
    if env::var_os("CARGO_CFG_WINDOWS").is_none() && pkg_config::probe_library("sdl2").is_err() {
        println!(
            "cargo::error=SDL2 is missing. Install it with `sudo apt install libsdl2-dev pkg-config`, \
             `sudo dnf install SDL2-devel`, `sudo pacman -S sdl2 pkgconf` or `brew install sdl2 pkgconf`; \
             or build with --no-default-features to play in a terminal."
        );
    }
}

fn embed_levels() -> io::Result<()> {
    println!("cargo::rerun-if-changed=assets/levels");
    let mut levels = Vec::new();
    for entry in fs::read_dir("assets/levels")? {
        let path = entry?.path();
        if let (Some(name), Some("txt")) = (path.file_stem(), path.extension().and_then(|text| text.to_str())) {
            levels.push((name.to_string_lossy().into_owned(), fs::read_to_string(&path)?));
        }
    }
    levels.sort();
    let out_dir = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out_dir).join("levels.rs"), format!("&{levels:?}"))
}
