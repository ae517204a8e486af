//! Helpers for the tests that write a map to a temporary folder and load it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boxhop::format::{Files, LevelName};
use boxhop::rules::Level;
use boxhop::{Buttons, GameState, Problem, kinds, step_with};
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// A temporary folder, which is deleted when this is dropped.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Returns the folder's own path.
    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// Writes the file `name` in the folder, with any subfolders that it needs, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // Some file systems flush a file that is written over, which is slow.
        _ = fs::remove_file(&path);
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes the file `name` in the folder, and loads it as a level.
    pub fn load(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Arc<Level>, Problem> {
        load(&LevelName::new(self.write(name, content)))
    }
}

/// Loads a level from the disk, with the built-in kinds.
pub fn load(name: &LevelName) -> Result<Arc<Level>, Problem> {
    name.load(&kinds::built_in(), &mut Files::default())
}

/// Draws the level's terrain as a text level would have it, in whole cells, with spaces between the rows.
pub fn grid(level: &Level) -> String {
    let rows: Vec<String> =
        level.terrain().stepped().rows().map(|row| row.iter().map(|tile| tile.glyph()).collect()).collect();
    rows.join(" ")
}

/// Asserts that `result` is an error whose first line contains every one of `parts`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, Problem>, parts: &[&str]) {
    let Err(problem) = result else { panic!("accepted, though it should say {parts:?}") };
    assert!(parts.iter().all(|part| problem.headline().contains(part)), "{problem}\ndoesn't say {parts:?}");
}

/// Asserts that one of the level's notes contains every one of `parts`.
#[track_caller]
pub fn assert_noted(level: &Level, parts: &[&str]) {
    let notes: Vec<&str> = level.notes().collect();
    assert!(notes.iter().any(|note| parts.iter().all(|part| note.contains(part))), "{notes:#?}\nlacks {parts:?}");
}

/// Returns `text` as Windows and various editors save it: with other line endings, a byte-order mark, or in UTF-16.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        format!("\n{text}\n\n").into(),
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

/// Generates copies of `text` in which up to three tokens are replaced, by troublesome values or by other tokens of it.
///
/// A token is a word, a number or one other character. Half of the edits are aimed at numbers.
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
        for (edit_type, position, other, trouble) in edits {
            let is_aimed_at_a_number = edit_type < 2;
            let copies_another_token = edit_type == 3;
            let index = if is_aimed_at_a_number { *position.get(&numbers) } else { position.index(tokens.len()) };
            tokens[index] = if copies_another_token { other.get(&tokens).clone() } else { trouble.into() };
        }
        tokens.concat()
    })
}

/// Asserts what must hold after reading any file: a level can be played without a panic, and an error is safe to print.
pub fn assert_sound(result: Result<Arc<Level>, Problem>) {
    match result {
        Ok(level) => {
            let mut state = GameState::new(level);
            for _ in 0..20 {
                state = step_with(&state, Buttons::RIGHT | Buttons::JUMP);
            }
        }
        Err(problem) => {
            let is_unsafe = |character: char| character.is_control() && character != '\n';
            assert!(!problem.to_string().contains(is_unsafe), "{problem:?}");
        }
    }
}
