//! Checks that the manual's examples work, and that its tables and links are right.

mod first_steps;
mod kinds;
mod links;
mod moves;
mod other_engines;
mod playtesting;
mod pseudocode;

use std::fs;
use std::path::Path;

use crate::common;
use boxhop::check::{Options, check};

/// Reads a page of the manual, by its path from the crate's root.
fn page(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// Returns the contents of the page's code blocks that are marked as `language`. Panics if there are none.
fn blocks(name: &str, language: &str) -> Vec<String> {
    let first_line = format!("{language}\n");
    let mut found = Vec::new();
    for block in page(name).split("```") {
        if let Some(content) = block.strip_prefix(&first_line) {
            found.push(content.to_owned());
        }
    }
    assert!(!found.is_empty(), "{name} has no {language} block");
    found
}

#[test]
fn every_level_shown_can_be_won() {
    for level in ["README.md", "docs/reference/levels.md"].into_iter().flat_map(|name| blocks(name, "level")) {
        let start = boxhop::start(&level).unwrap_or_else(|problem| panic!("{problem}"));
        assert!(check(&start, &Options { time: None, ..Options::default() }).unwrap().tape().is_some(), "{level}");
    }
}

#[test]
#[cfg(unix)]
fn the_commands_shown_succeed() {
    let home = common::Home::new();
    for script in
        ["docs/reference/levels.md", "docs/reference/replays.md"].into_iter().flat_map(|name| blocks(name, "sh"))
    {
        let script = format!("boxhop() {{ '{}' \"$@\"; }}\n{script}", env!("CARGO_BIN_EXE_boxhop"));
        let ran = std::process::Command::new("sh").args(["-ec", &script]).current_dir(home.path("")).output().unwrap();
        common::Ran::from(ran).ok();
    }
}

#[test]
fn the_images_example_loads() {
    let home = common::Home::new();
    let image = boxhop::engine::Image::from_picture(&Default::default(), [80, 16].into(), 1.0);
    for name in ["hills.png", "hero.png", "coin.png"] {
        home.write(name, boxhop::format::encode_png(&image).unwrap());
    }
    home.write("images.toml", &blocks("docs/reference/levels.md", "toml")[0]);
    home.run("render first-steps --legend images.toml -o level.png").ok();
}
