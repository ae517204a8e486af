//! One function for each reader that boxhop wrote. Each gives the reader some bytes, and panics if it misbehaves.
//!
//! `scripts/fuzz` calls these under libFuzzer. The ordinary tests call them too, so that they keep compiling.

use std::path::Path;
use std::sync::Arc;

use boxhop::format::saves::{Preferences, Progress, SaveDocument};
use boxhop::format::{Bundle, Files, GameManifest, LevelName, Replay};
use boxhop::rules::Level;
use boxhop::{Buttons, GameState, Problem, kinds, step_with};

/// Valid files that refer to each other. A fuzz target replaces one of them, and opens that file or one that names it.
const VALID_FILES: [(&str, &[u8]); 12] = [
    ("game.toml", include_bytes!("../stored/v2/game/game.toml")),
    ("drip.toml", include_bytes!("../stored/v2/game/drip.toml")),
    ("rim.txt", include_bytes!("../stored/v2/game/rim.txt")),
    ("caves/caves.world", include_bytes!("../stored/v2/game/caves/caves.world")),
    ("caves/caves.legend.toml", include_bytes!("../stored/v2/game/caves/caves.legend.toml")),
    ("caves/east.tmx", include_bytes!("../stored/v2/game/caves/east.tmx")),
    ("caves/west.tmx", include_bytes!("../stored/v2/game/caves/west.tmx")),
    ("roots.tsx", include_bytes!("../../assets/levels/roots/roots.tsx")),
    ("roots.png", include_bytes!("../../assets/levels/roots/roots.png")),
    ("well.tmx", include_bytes!("../../assets/levels/roots/well.tmx")),
    ("parts/rock.tsx", include_bytes!("../fixtures/parts/rock.tsx")),
    ("parts/gem.tx", include_bytes!("../fixtures/parts/gem.tx")),
];

/// A level that loads is played for this many ticks.
const TICKS_PLAYED: usize = 20;

/// A function that gives some bytes to one reader.
pub type Reader = fn(&[u8]);

/// Returns the reader that `samples.txt` lists under `name`.
pub fn named(name: &str) -> Reader {
    match name {
        "text_level" => text_level,
        "legend" => legend,
        "tiled_map" => tiled_map,
        "tiled_tileset" => tiled_tileset,
        "tiled_world" => tiled_world,
        "ldtk" => ldtk,
        "game" => game,
        "tune" => tune,
        "replay" => replay,
        "saves" => saves,
        _ => panic!("there is no reader called `{name}`"),
    }
}

/// Reads a text level, with its settings, its legend and any director's script.
fn text_level(bytes: &[u8]) {
    open_level("rim.txt", files_with("rim.txt", bytes));
}

/// Reads the legend file of a map.
fn legend(bytes: &[u8]) {
    open_level("caves/caves.world", files_with("caves/caves.legend.toml", bytes));
}

/// Reads a Tiled map, in XML or JSON, with its art.
fn tiled_map(bytes: &[u8]) {
    open_level("well.tmx", files_with("well.tmx", bytes));
}

/// Reads the tileset of a Tiled map.
fn tiled_tileset(bytes: &[u8]) {
    open_level("well.tmx", files_with("roots.tsx", bytes));
}

/// Reads a Tiled world, and joins its rooms.
fn tiled_world(bytes: &[u8]) {
    open_level("caves/caves.world", files_with("caves/caves.world", bytes));
}

/// Reads an LDtk project, and joins its rooms.
fn ldtk(bytes: &[u8]) {
    open_level("world.ldtk", files_with("world.ldtk", bytes));
}

/// Reads a `game.toml`.
fn game(bytes: &[u8]) {
    open_game(files_with("game.toml", bytes));
}

/// Reads a tune.
fn tune(bytes: &[u8]) {
    open_game(files_with("drip.toml", bytes));
}

/// Reads a replay. If it is valid, it must be read the same after it has been written.
fn replay(bytes: &[u8]) {
    let path = Path::new("run.replay");
    let mut files = files_with("run.replay", bytes);
    match Replay::read(path, &mut files) {
        Ok(replay) => {
            let written = replay.to_file_text(path, &files);
            let read_again = Replay::read(path, &mut files_with("run.replay", written.as_bytes())).unwrap();
            assert_eq!(read_again.tape, replay.tape);
        }
        Err(problem) => assert_printable(&problem),
    }
}

/// Reads the bytes as a player's settings, and as a player's progress.
fn saves(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    _ = SaveDocument::<Preferences>::parse(&text);
    _ = SaveDocument::<Progress>::parse(&text);
}

/// Returns [`VALID_FILES`], with `bytes` as the file at `path`.
fn files_with(path: &str, bytes: &[u8]) -> Files {
    let mut files: Vec<(&str, Vec<u8>)> = Vec::new();
    for (valid_path, valid_bytes) in VALID_FILES {
        if valid_path != path {
            files.push((valid_path, valid_bytes.to_vec()));
        }
    }
    files.push((path, bytes.to_vec()));
    Files::from_bundle(Bundle::from_iter(files))
}

fn open_level(path: &str, mut files: Files) {
    match LevelName::new(path).load(&kinds::built_in(), &mut files) {
        Ok(level) => play_briefly(level),
        Err(problem) => assert_printable(&problem),
    }
}

fn open_game(mut files: Files) {
    if let Err(problem) = GameManifest::read(Path::new("game.toml"), &kinds::built_in(), &mut files) {
        assert_printable(&problem);
    }
}

fn play_briefly(level: Arc<Level>) {
    let mut state = GameState::new(level);
    for _ in 0..TICKS_PLAYED {
        state = step_with(&state, Buttons::RIGHT | Buttons::JUMP);
    }
}

/// Panics if `problem` would print a control character, which a terminal might obey.
fn assert_printable(problem: &Problem) {
    let has_control_character = problem.to_string().chars().any(|letter| letter.is_control() && letter != '\n');
    assert!(!has_control_character, "{problem:?}");
}
