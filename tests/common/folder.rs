//! Files to read, in a folder of their own.

use std::{fs, path::PathBuf, sync::Arc};

use boxhop::format::{Files, LevelName};
use boxhop::rules::Level;
use boxhop::{Buttons, GameState, Problem, kinds, step_with};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // Some file systems flush a file that is written over, which is slow.
        _ = fs::remove_file(&path);
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes a file and loads it.
    pub fn load(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Arc<Level>, Problem> {
        load(&LevelName::new(self.write(name, content)))
    }
}

pub fn load(name: &LevelName) -> Result<Arc<Level>, Problem> {
    name.load(&kinds::built_in(), &mut Files::default())
}

/// The terrain in whole cells, with a space after each row but the last.
pub fn grid(level: &Level) -> String {
    let rows: Vec<String> =
        level.terrain().stepped().rows().map(|row| row.iter().map(|tile| tile.glyph()).collect()).collect();
    rows.join(" ")
}

/// Fails unless there is a problem whose first line holds each of `parts`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, Problem>, parts: &[&str]) {
    let Err(problem) = result else { panic!("accepted, though it should say {parts:?}") };
    assert!(parts.iter().all(|part| problem.headline().contains(part)), "{problem}\ndoesn't say {parts:?}");
}

#[track_caller]
pub fn assert_noted(level: &Level, parts: &[&str]) {
    let notes: Vec<&str> = level.notes().collect();
    assert!(notes.iter().any(|note| parts.iter().all(|part| note.contains(part))), "{notes:#?}\nlacks {parts:?}");
}

/// `text` as Windows and various editors save it.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let plain = [text.trim_end().into(), text.replace('\n', "\r"), format!("\n{text}\n\n"), windows.clone()];
    plain.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]).collect()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// `text` with a few of its words and signs dropped, repeated or swapped for troublesome ones.
pub fn damaged(text: String) -> impl Strategy<Value = String> {
    const TROUBLE: [&str; 24] = [
        "",
        "0",
        "1",
        "-1",
        "0.5",
        "7",
        "1e9",
        "-1e12",
        "1e308",
        "nan",
        "inf",
        "65536",
        "4294967295",
        "true",
        "null",
        "[]",
        "{}",
        "\"",
        "<",
        "\n",
        "\u{1b}",
        "é",
        "platform",
        "path",
    ];
    let is_word = |character: char| character.is_alphanumeric() || character == '.';
    let characters: Vec<char> = text.chars().collect();
    let tokens: Vec<String> =
        characters.chunk_by(|&one, &next| is_word(one) && is_word(next)).map(String::from_iter).collect();
    let numbers: Vec<usize> = (0..tokens.len()).filter(|&index| tokens[index].parse::<f64>().is_ok()).collect();
    prop::collection::vec((0..4, any::<Index>(), any::<Index>(), select(&TROUBLE[..])), 1..4).prop_map(move |edits| {
        let mut tokens = tokens.clone();
        for (sort, at, other, trouble) in edits {
            let index = if sort < 2 { *at.get(&numbers) } else { at.index(tokens.len()) };
            tokens[index] = if sort == 3 { other.get(&tokens).clone() } else { trouble.into() };
        }
        tokens.concat()
    })
}

/// What must hold of any reading: a level plays, and a problem is safe to print.
pub fn assert_sound(result: Result<Arc<Level>, Problem>) {
    match result {
        Ok(level) => {
            _ = (0..20).fold(GameState::new(level), |state, _| step_with(&state, Buttons::RIGHT | Buttons::JUMP))
        }
        Err(problem) => assert!(!problem.to_string().contains(|it: char| it.is_control() && it != '\n'), "{problem:?}"),
    }
}
