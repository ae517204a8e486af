//! How `export` uses Rust's tools, with shell scripts standing in for them.
#![cfg(unix)]

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;

use crate::common::{Home, Ran};

fn install(home: &Home, tool: &str, script: &str) {
    home.write(&format!("bin/{tool}"), format!("#!/bin/sh\n{script}\n"));
    set_permissions(home.path(format!("bin/{tool}")), Permissions::from_mode(0o755)).unwrap();
}

fn export(home: &Home, arguments: &str, rustflags: Option<&str>) -> Ran {
    let mut command = home.command(&format!("export sandbox -o page.html {arguments}"));
    command.env_clear().env("HOME", home.path("")).env("PATH", home.path("bin"));
    command.envs(rustflags.map(|flags| ("RUSTFLAGS", flags))).output().unwrap().into()
}

#[test]
fn another_rustc_before_rustups_is_named_and_nothing_is_built() {
    let home = Home::new();
    install(&home, "rustc", "echo /other/rust");
    install(&home, "rustup", "exit 0");
    install(&home, "cargo", "echo > \"$HOME/built\"");
    std::fs::create_dir_all(home.path("crate")).unwrap();
    for arguments in ["", "--crate crate"] {
        export(&home, arguments, None).fails_with("from /other/rust, isn't rustup's");
    }
    assert!(!home.path("built").exists());
}

#[test]
fn a_crates_own_rustflags_are_kept() {
    let flags = "rustflags = ['--cfg', 'mine']";
    for (config, variable) in [
        (format!("[build]\n{flags}"), None),
        (format!("[target.wasm32-unknown-unknown]\n{flags}"), None),
        (String::new(), Some("--cfg mine")),
    ] {
        let home = Home::new();
        home.write("crate/.cargo/config.toml", config);
        install(&home, "rustc", "echo \"$HOME\"");
        install(&home, "cargo", "echo \"$CARGO_ENCODED_RUSTFLAGS\" > \"$HOME/flags\"; exit 1");
        export(&home, "--crate crate", variable).fails_with("cargo couldn't build");
        assert!(home.read("flags").starts_with("--cfg\x1fmine\x1f--remap-path-prefix="), "{}", home.read("flags"));
    }
}
