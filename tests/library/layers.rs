//! Checks that the source has the layers that ARCHITECTURE.md describes.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// The folders of `src`. Each may import only from those that come before it.
const LAYERS: [&str; 13] = [
    "engine", "timeline", "rules", "kinds", "check", "format", "show", "screens", "editor", "page", "frontend", "cli",
    "messages",
];

/// A source file without its comments and its unit tests.
struct Source {
    /// The path from the crate's root.
    path: PathBuf,
    code: String,
}

/// Reads every file of the `layers`, except the files of unit tests.
fn read_layers(layers: &[&str]) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pending: Vec<PathBuf> = layers.iter().map(|layer| root.join("src").join(layer)).collect();
    let mut sources = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if !path.file_name().unwrap().to_string_lossy().ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines: Vec<&str> = before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.push(Source { path: path.strip_prefix(root).unwrap().to_owned(), code: lines.join("\n") });
        }
    }
    sources
}

/// Returns the paths of the files in the `layers` whose code matches the regular expression `pattern`.
fn files_matching(layers: &[&str], pattern: &str) -> Vec<PathBuf> {
    let pattern = Regex::new(pattern).unwrap();
    let mut paths = Vec::new();
    for source in read_layers(layers) {
        if pattern.is_match(&source.code) {
            paths.push(source.path);
        }
    }
    paths
}

#[test]
fn each_layer_imports_only_from_those_above_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        for source in read_layers(&[layer]) {
            // A macro's `$crate` is expanded in the code that calls it, so it isn't an import of this layer.
            for import in source.code.replace("$crate::", "").split("crate::").skip(1) {
                let is_allowed = LAYERS[..=index].iter().any(|allowed| import.starts_with(allowed));
                assert!(is_allowed, "{} uses crate::{}", source.path.display(), import.lines().next().unwrap());
            }
        }
    }
}

#[test]
fn the_pure_layers_touch_no_clock_file_or_device() {
    let impure = r"\b(Instant|SystemTime|std::(fs|env|thread)|sdl2|termina|static mut)\b";
    let offenders = files_matching(&["timeline", "rules", "kinds", "screens", "editor"], impure);
    assert!(offenders.is_empty(), "{offenders:?}");
}

#[test]
fn the_engine_reads_the_clock_and_sleeps_only_outside_a_frame() {
    let clock = Regex::new(r"\b(Instant|SystemTime|sleep)\b|\.elapsed\(").unwrap();
    for source in read_layers(&["engine"]) {
        // The function `play` comes before `GameLoop` in its file, and is the one place that may wait.
        let code = match source.code.split_once("pub struct GameLoop<") {
            Some((_, game_loop)) => game_loop,
            None => &source.code,
        };
        assert!(!clock.is_match(code), "{} uses the clock", source.path.display());
    }
}

#[test]
fn formats_and_screens_reach_the_disk_only_through_the_files_that_they_are_given() {
    let layers = ["format", "screens", "editor"];
    let methods =
        "exists|try_exists|is_file|is_dir|is_symlink|metadata|symlink_metadata|canonicalize|read_dir|read_link";
    let disk_call = format!(r"\.({methods})\(|\bPath::({methods})\b|\b(fs|env|File|same_file)::|\bpath::absolute");
    assert_eq!(files_matching(&layers, &disk_call), [Path::new("src/format/files/disk.rs")]);

    // These calls make a `Files` that reads the disk. Only `parse_level` may, because its caller gives it no `Files`.
    let chooses_the_disk = r"\bFiles::(default|without_pixels)|\bparse_level\(";
    assert_eq!(files_matching(&layers, chooses_the_disk), [Path::new("src/format/text/mod.rs")]);
}
