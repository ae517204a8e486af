//! Helpers that the integration tests share.

// Each test program uses only some of them.
#![allow(dead_code)]

pub mod dice;
pub mod drawn;
pub mod folder;
pub mod player;
pub mod rooms;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use boxhop::rules::Kinds;
use boxhop::{GameState, Story, kinds};
use proptest::test_runner::{Config, RngSeed};

/// Returns the settings for a property test that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Plays a text `level` with `inputs` such as `"30,R 12,R,J"`, and returns every state, beginning with the first.
pub fn play(level: &str, inputs: &str) -> Vec<GameState> {
    play_with(&kinds::built_in(), level, inputs)
}

/// Plays a text `level` that may use any of `kinds`, and returns every state, beginning with the first.
pub fn play_with(kinds: &Kinds, level: &str, inputs: &str) -> Vec<GameState> {
    let story = boxhop::start_with(kinds, level).and_then(|start| boxhop::play(&start, inputs));
    story.unwrap_or_else(|problem| panic!("{problem}")).states
}

/// Writes a text level from its `settings` and a `grid` whose rows are separated by spaces.
pub fn text(settings: &str, grid: &str) -> String {
    format!("+++\n{settings}\n+++\n{}", grid.split_whitespace().collect::<Vec<_>>().join("\n"))
}

/// Plays the level that [`text`] writes from `settings` and `grid`.
pub fn story(settings: &str, grid: &str, inputs: &str) -> Story {
    Story { states: play(&text(settings, grid), inputs) }
}

/// Plays a text `level` with `inputs`, and returns the last state.
pub fn end(level: &str, inputs: &str) -> GameState {
    play(level, inputs).pop().unwrap()
}

/// Calls `ready` until it returns a value. Panics after a minute, so that a failing test doesn't hang.
pub fn eventually<T>(what: &str, mut ready: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = ready() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "never saw {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// An empty folder that is both the program's working folder and its user's home.
pub struct Home(tempfile::TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Prepares to run boxhop with these space-separated `arguments`, and with no display or sound device.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_boxhop"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("SDL_AUDIODRIVER", "dummy");
        command
            .env("HOME", self.0.path())
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("XDG_DATA_HOME", self.path("data"));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "NO_COLOR", "COLORTERM", "LINES", "COLUMNS"] {
            command.env_remove(name);
        }
        command
    }

    /// Runs boxhop with these space-separated `arguments`, and waits for it to finish.
    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }
}

/// The exit code and the output of a program that has finished.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    /// Parses each line of stdout as JSON.
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{self:?}"))).collect()
    }

    /// Asserts that the program exited with code 2, and printed only an error that contains `words`.
    #[track_caller]
    pub fn fails_with(&self, words: &str) {
        assert!(self.code == Some(2) && self.out.is_empty() && self.err.contains(words), "{self:?}");
    }

    /// Asserts that the program succeeded.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }
}
