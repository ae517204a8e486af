//! A level's key: the name by which progress, replays and ghosts refer to it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use fnv::FnvHasher;

use crate::format::LevelName;

/// One level as a game lists it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedLevel {
    /// The name that progress and replays use for the level: its path from the game's folder in lower case, without
    /// `.txt`, and followed by `#ROOM` if a room is named.
    pub key: String,
    /// The keys that version 0.2 may have used, the likeliest first. Its choice depended on the game's other levels.
    pub older_keys: Vec<String>,
    /// The index of the level's world.
    pub world: usize,
    /// The name by which to load the level.
    pub name: LevelName,
}

impl ListedLevel {
    /// Describes the level `name`, which `game.toml` lists as `typed_path` in the world with the index `world`.
    ///
    /// The level's keys, which are the names that progress and replays use for it, are made from `typed_path`.
    pub(super) fn new(typed_path: &str, name: LevelName, world: usize) -> Self {
        let path = ListedPath::new(typed_path);
        Self { key: path.key(&name), older_keys: path.older_keys(&name), world, name }
    }

    /// Lists every name under which this level's progress or ghost may be stored: its current key, and then the keys
    /// that boxhop 0.2 may have used.
    pub(super) fn all_keys(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.key).chain(&self.older_keys)
    }
}

/// The path of a level's file as `game.toml` lists it, normalised and in lower case.
struct ListedPath {
    /// The folders that lead from the game's folder to the file.
    folders: Vec<String>,
    file: String,
}

impl ListedPath {
    /// Splits a `typed` path into its folders and its file, without any `.` and `..` steps. If the path leaves the
    /// game's folder, its folders are replaced by a hash of them.
    fn new(typed: &str) -> Self {
        let typed = typed.to_lowercase().replace('\\', "/");
        let mut folders: Vec<String> = Vec::new();
        for part in typed.split('/').filter(|&part| !part.is_empty() && part != ".") {
            if part == ".." && folders.last().is_some_and(|last| last != "..") {
                folders.pop();
            } else {
                folders.push(part.into());
            }
        }
        let file = folders.pop().unwrap_or_default();
        // Keys are included in exported pages, so they mustn't reveal the names of the author's other folders.
        if Path::new(&typed).has_root() || folders.first().is_some_and(|first| first == "..") {
            let mut hasher = FnvHasher::default();
            hasher.write(folders.join("/").as_bytes());
            folders = vec![format!("{:08x}", hasher.finish() as u32)];
        }
        Self { folders, file }
    }

    /// Returns the key of the level `name` at this path. That is the name that progress and replays use for it, such as
    /// `well/1` or `rooms.ldtk#cellar`.
    fn key(&self, name: &LevelName) -> String {
        let mut key: String = self.folders.iter().map(|folder| format!("{folder}/")).collect();
        key += self.file.strip_suffix(".txt").unwrap_or(&self.file);
        if let Some(room) = &name.room {
            key += &format!("#{}", room.to_lowercase());
        }
        key
    }

    /// Returns the two keys under which boxhop 0.2 could have saved progress in the level `name` at this path.
    ///
    /// The long one, such as `well-1` for `well/1.txt`, is first. It was used if another level had the same file name.
    /// Otherwise the short one was used, such as `1`.
    fn older_keys(&self, name: &LevelName) -> Vec<String> {
        let short_key = name.key();
        let mut words = self.folders.clone();
        words.push(short_key.clone());
        if let Some(extension) = name.path.extension().filter(|extension| *extension != "txt") {
            words.push(extension.to_string_lossy().to_lowercase());
        }
        vec![words.join("-"), short_key]
    }
}

/// Gives each of a game's `levels` a different key, which is the name that its progress is saved under. A level that is
/// listed again gets `#2`, `#3` and so on added.
///
/// Also orders each level's older keys, so that the one that boxhop 0.2 would have used is first.
pub fn make_keys_unique(levels: &mut [ListedLevel]) {
    let mut used_keys = BTreeSet::new();
    for level in levels.iter_mut() {
        let plain_key = level.key.clone();
        let mut number = 1;
        while !used_keys.insert(level.key.clone()) {
            number += 1;
            level.key = format!("{plain_key}#{number}");
        }
    }
    order_older_keys(levels);
}

/// Orders each level's `older_keys`, so that the one under which boxhop 0.2 would have saved its progress is first.
///
/// Each level starts with a long key such as `well-1`, followed by a short one such as `1`. Which of them was used
/// depended on the game's other `levels`.
fn order_older_keys(levels: &mut [ListedLevel]) {
    let mut files_by_short_key: BTreeMap<String, BTreeSet<PathBuf>> = BTreeMap::new();
    for level in levels.iter() {
        files_by_short_key.entry(level.name.key()).or_default().insert(level.name.path.clone());
    }
    let mut times_used = BTreeMap::new();
    for level in levels {
        // The long key is first so far, but the short one was used if no other file had it.
        if files_by_short_key[&level.name.key()].len() == 1 {
            level.older_keys.reverse();
        }
        level.older_keys.dedup();
        // A level that was listed again had a number added.
        let count = times_used.entry(level.older_keys[0].clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            level.older_keys = vec![format!("{}-{count}", level.older_keys[0])];
        }
    }
}
