//! Explains a missing or old SDL2 in one line, has a new file in `assets` embedded, makes the editor's font of icons, and
//! sets `cfg(has_editor)` and `cfg(carries_pages)`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rustc-check-cfg=cfg(has_editor, carries_pages)");
    let is_page = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    let is_games_page = is_page && env::var_os("CARGO_CFG_EDITOR_PAGE").is_none();
    if cfg!(feature = "editor") && !is_games_page {
        println!("cargo::rustc-cfg=has_editor");
        #[cfg(feature = "editor")]
        write_icon_font();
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

/// Writes `icons.ttf`, with only the icons that the editor's panels name. The whole font would be a tenth of the editor's page.
#[cfg(feature = "editor")]
fn write_icon_font() {
    use std::collections::BTreeSet;
    use std::fs;
    use std::path::PathBuf;

    const PANELS: &str = "src/editor/ui";
    println!("cargo::rerun-if-changed={PANELS}");
    let icon_name = regex_lite::Regex::new(r"\bIcon::(\w+)").unwrap();
    let word = regex_lite::Regex::new(r"[A-Z][a-z]*|\d[\dx]*").unwrap();
    let mut letters = BTreeSet::new();
    let mut pending = vec![PathBuf::from(PANELS)];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if let Ok(source) = fs::read_to_string(path) {
            for found in icon_name.captures_iter(&source) {
                // The font calls `Grid3x3` `grid-3x3`.
                let name = Vec::from_iter(word.find_iter(&found[1]).map(|word| word.as_str().to_lowercase())).join("-");
                letters.insert(lucide_icons::Icon::try_from(name.as_str()).unwrap().unicode());
            }
        }
    }
    let reader = font_subset::FontReader::new(lucide_icons::LUCIDE_FONT_BYTES).unwrap();
    let font = reader.read().unwrap();
    let subset = font.subset(&letters).unwrap();
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("icons.ttf"), subset.to_opentype()).unwrap();
}
