//! The shape of the source, as ARCHITECTURE.md describes it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 12] = [
    "engine", "timeline", "rules", "kinds", "check", "format", "show", "screens", "page", "frontend", "cli", "messages",
];

/// Each file of a layer, without its comments and its tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| {
        if path.is_dir() {
            return sources(&path);
        }
        let text = fs::read_to_string(&path).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let code = if path.ends_with("tests.rs") { String::new() } else { code.collect::<Vec<_>>().join("\n") };
        vec![(path, code)]
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

fn layer(name: &str) -> Vec<(PathBuf, String)> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name))
}

#[test]
fn each_layer_imports_only_from_those_above_it() {
    for (index, name) in LAYERS.iter().enumerate() {
        for (path, code) in layer(name) {
            // A macro's `$crate` is its caller's business.
            for used in code.replace("$crate::", "").split("crate::").skip(1) {
                let is_allowed = LAYERS[..=index].iter().any(|above| used.starts_with(above));
                assert!(is_allowed, "{} uses crate::{}", path.display(), used.lines().next().unwrap());
            }
        }
    }
}

#[test]
fn the_pure_layers_touch_no_clock_file_or_device() {
    for (path, code) in ["timeline", "rules", "kinds", "screens"].into_iter().flat_map(layer) {
        for word in ["Instant", "SystemTime", "std::fs", "std::env", "std::thread", "sdl2", "termina::", "static mut"] {
            assert!(!code.contains(word), "{} uses {word}", path.display());
        }
    }
}

#[test]
fn the_engine_reads_the_clock_and_sleeps_only_outside_a_frame() {
    for (path, code) in layer("engine") {
        let rest = code.split_once("pub struct GameLoop<").map_or(&*code, |(_, game)| game);
        for word in ["Instant", "SystemTime", "elapsed", "sleep"] {
            assert!(!rest.contains(word), "{} uses {word}", path.display());
        }
    }
}

#[test]
fn formats_and_screens_reach_the_disk_only_through_the_files_that_they_are_given() {
    let calls = "exists try_exists is_file is_dir is_symlink metadata symlink_metadata canonicalize read_dir read_link";
    let calls = calls.split(' ').flat_map(|call| [format!(".{call}("), format!("Path::{call}")]);
    let others = ["fs::", "env::", "File::", "path::absolute", "same_file::"].map(String::from);
    let direct: Vec<String> = calls.chain(others).collect();
    let code: Vec<_> = ["format", "screens"].into_iter().flat_map(layer).collect();
    let files_with = |is_in: &dyn Fn(&str) -> bool| -> Vec<&Path> {
        let found = code.iter().filter(|(_, code)| is_in(code));
        found.map(|(path, _)| path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap()).collect()
    };
    assert_eq!(files_with(&|code| direct.iter().any(|word| code.contains(word))), ["src/format/files/disk.rs"]);
    // These choose the disk, which only `parse_level` may do: it is given a string and no files.
    let choices = ["Files::default", "Files::without_pixels", "parse_level("];
    assert_eq!(files_with(&|code| choices.iter().any(|word| code.contains(word))), ["src/format/text/mod.rs"]);
}
