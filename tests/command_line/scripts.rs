//! Tests of what `scripts/packages` says on a machine that lacks the programs it looks for.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::common::{Home, Ran};

/// Runs `scripts/packages` to ask for `things`, with a `PATH` that holds only a few basic programs and the `fakes`.
/// A fake program just prints its arguments.
fn packages(things: &str, fakes: &[&str]) -> Ran {
    let home = Home::new();
    let add_to_path = |program: &str, name: &str| {
        let mut paths = ["/bin", "/usr/bin"].into_iter().map(|folder| Path::new(folder).join(program));
        symlink(paths.find(|path| path.exists()).unwrap(), home.path(name)).unwrap();
    };
    for name in ["sh", "cut", "id", "env"] {
        add_to_path(name, name);
    }
    for name in fakes {
        add_to_path("echo", name);
    }
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/packages"));
    command.args(things.split(' ')).env("PATH", home.path("")).output().unwrap().into()
}

#[test]
fn with_no_known_package_manager_it_names_each_thing_that_is_missing() {
    for (thing, words) in [("cc", "a C compiler"), ("sdl", "SDL 2.0.18"), ("xvfb", "Xvfb"), ("wmctrl", "wmctrl")] {
        packages(thing, &[]).fails_with(words);
    }
    let ran = packages("cc xvfb", &["cc"]);
    assert!(ran.err.contains("Xvfb") && !ran.err.contains("compiler"), "{ran:?}");
    assert_eq!(packages("cc", &["cc"]).ok().err, "");
}

#[test]
fn it_names_what_the_package_manager_doesnt_have() {
    packages("cc sdl", &["brew"]).fails_with("a C compiler");
}
