//! What `scripts/packages` says on a machine that has few programs.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::common::{Home, Ran};

/// Runs it with only the basic programs, and with each of `pretended`, which prints its arguments.
fn packages(things: &str, pretended: &[&str]) -> Ran {
    let home = Home::new();
    let link = |program: &str, name: &str| {
        let mut paths = ["/bin", "/usr/bin"].into_iter().map(|folder| Path::new(folder).join(program));
        symlink(paths.find(|path| path.exists()).unwrap(), home.path(name)).unwrap();
    };
    ["sh", "cut", "id", "env"].into_iter().for_each(|name| link(name, name));
    pretended.iter().for_each(|name| link("echo", name));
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
