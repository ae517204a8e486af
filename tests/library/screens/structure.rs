//! Checks that no screen depends on another, so that a screen can be added or changed by itself.

use std::fs;
use std::path::{Path, PathBuf};

/// Reads every source file in `folder` and its subfolders.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(sources(&path));
        } else {
            let text = fs::read_to_string(&path).unwrap();
            files.push((path, text));
        }
    }
    files
}

/// Splits source code into its identifiers.
fn identifiers(code: &str) -> Vec<&str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
        .collect()
}

#[test]
fn only_the_router_refers_to_a_screen_outside_that_screens_own_file() {
    let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/screens"));
    // A level that is played in the editor has no other screens, so `trial.rs` routes to the one that it has.
    let is_router = |path: &Path| path.ends_with("router.rs") || path.ends_with("play/trial.rs");
    let mut screen_count = 0;
    for (home, code) in &files {
        for words in identifiers(code).windows(2) {
            let (keyword, name) = (words[0], words[1]);
            if keyword != "struct" || !name.ends_with("Screen") {
                continue;
            }
            screen_count += 1;
            for (path, other_code) in files.iter().filter(|(path, _)| path != home && !is_router(path)) {
                assert!(
                    !identifiers(other_code).contains(&name),
                    "{} uses {name}: return a Transition instead",
                    path.display()
                );
            }
        }
    }
    assert!(screen_count >= 11, "only {screen_count} screens were found");
}
