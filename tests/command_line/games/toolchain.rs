//! How `export` uses Rust's tools, with shell scripts standing in for them.
#![cfg(unix)]

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;

use crate::common::{Home, Ran};

/// Puts a shell `script` named `tool` in the home folder's `bin`.
fn install_fake_tool(home: &Home, tool: &str, script: &str) {
    home.write(&format!("bin/{tool}"), format!("#!/bin/sh\n{script}\n"));
    set_permissions(home.path(format!("bin/{tool}")), Permissions::from_mode(0o755)).unwrap();
}

/// Exports a built-in level with these extra `arguments`, and with only the home folder's `bin` on the path.
fn export(home: &Home, arguments: &str, rustflags: Option<&str>) -> Ran {
    let mut command = home.command(&format!("export sandbox -o page.html {arguments}"));
    command.env_clear().env("HOME", home.path("")).env("PATH", home.path("bin"));
    if let Some(flags) = rustflags {
        command.env("RUSTFLAGS", flags);
    }
    command.output().unwrap().into()
}

#[test]
fn export_names_a_rustc_that_hides_rustups_and_builds_nothing() {
    let home = Home::new();
    install_fake_tool(&home, "rustc", "echo /other/rust");
    install_fake_tool(&home, "rustup", "exit 0");
    install_fake_tool(&home, "cargo", "echo > \"$HOME/built\"");
    std::fs::create_dir_all(home.path("crate")).unwrap();
    for arguments in ["", "--crate crate"] {
        export(&home, arguments, None).fails_with("from /other/rust, isn't rustup's");
    }
    assert!(!home.path("built").exists());
}

#[test]
fn export_passes_on_a_crates_own_rustflags() {
    let flags = "rustflags = ['--cfg', 'mine']";
    for (config, variable) in [
        (format!("[build]\n{flags}"), None),
        (format!("[target.wasm32-unknown-unknown]\n{flags}"), None),
        (String::new(), Some("--cfg mine")),
    ] {
        let home = Home::new();
        home.write("crate/.cargo/config.toml", config);
        install_fake_tool(&home, "rustc", "echo \"$HOME\"");
        install_fake_tool(&home, "cargo", "echo \"$CARGO_ENCODED_RUSTFLAGS\" > \"$HOME/flags\"; exit 1");
        export(&home, "--crate crate", variable).fails_with("cargo couldn't build");
        assert!(home.read("flags").starts_with("--cfg\x1fmine\x1f--remap-path-prefix="), "{}", home.read("flags"));
    }
}
