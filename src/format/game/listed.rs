//! A level as a game lists it, and what it is called in progress, in replays and in `ghosts`.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;
use std::path::Path;

use fnv::FnvHasher;

use crate::format::LevelName;

/// One level of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedLevel {
    /// What progress and replays call it: its path from the game's folder without `.txt`, and its room if one is named.
    pub key: String,
    /// What version 0.2 may have called it, the likeliest first. These depended on the game's other levels.
    pub older_keys: Vec<String>,
    /// The index of its world.
    pub world: usize,
    /// What to load.
    pub name: LevelName,
}

impl ListedLevel {
    /// The level `name`, whose file was `typed` so in `game.toml`.
    pub(super) fn new(typed: &str, name: LevelName, world: usize) -> Self {
        let path = ListedPath::new(typed);
        Self { key: path.key(&name), older_keys: path.older_keys(&name), world, name }
    }

    /// Its key, and then its older keys.
    pub(super) fn all_keys(&self) -> impl Iterator<Item = &String> {
        [&self.key].into_iter().chain(&self.older_keys)
    }
}

/// A level's file as `game.toml` lists it, in lower case.
struct ListedPath {
    /// The folders that lead to it from the game's.
    folders: Vec<String>,
    file: String,
}

impl ListedPath {
    fn new(typed: &str) -> Self {
        let typed = typed.to_lowercase().replace('\\', "/");
        let mut folders: Vec<String> = Vec::new();
        for part in typed.split('/').filter(|part| !["", "."].contains(part)) {
            if part == ".." && folders.last().is_some_and(|last| last != "..") {
                folders.pop();
            } else {
                folders.push(part.into());
            }
        }
        let file = folders.pop().unwrap_or_default();
        // Keys are sent out in pages, so they must not name the author's other folders.
        if Path::new(&typed).has_root() || folders.first().is_some_and(|first| first == "..") {
            let mut hasher = FnvHasher::default();
            hasher.write(folders.join("/").as_bytes());
            folders = vec![format!("{:08x}", hasher.finish() as u32)];
        }
        Self { folders, file }
    }

    /// Such as `well/1` for a text level, or `rooms.ldtk#cellar`.
    fn key(&self, name: &LevelName) -> String {
        let mut key: String = self.folders.iter().map(|folder| format!("{folder}/")).collect();
        key += self.file.strip_suffix(".txt").unwrap_or(&self.file);
        if let Some(room) = &name.room {
            key += &format!("#{}", room.to_lowercase());
        }
        key
    }

    /// Such as `well-1` and `1`: what version 0.2 called the level when another had its file name, and when none had.
    fn older_keys(&self, name: &LevelName) -> Vec<String> {
        let mut words = self.folders.clone();
        words.push(name.key());
        if let Some(extension) = name.path.extension().filter(|extension| *extension != "txt") {
            words.push(extension.to_string_lossy().to_lowercase());
        }
        vec![words.join("-"), name.key()]
    }
}

/// Numbers a level that is listed again, and puts first the older key that version 0.2 gives each level in this list.
pub fn make_keys_unique(levels: &mut [ListedLevel]) {
    let mut files_by_name: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
    for level in levels.iter() {
        files_by_name.entry(level.name.key()).or_default().insert(level.name.path.clone());
    }
    let mut used_keys = BTreeSet::new();
    let mut older_counts = BTreeMap::new();
    for level in levels {
        let first_key = level.key.clone();
        for number in 2.. {
            if used_keys.insert(level.key.clone()) {
                break;
            }
            level.key = format!("{first_key}#{number}");
        }

        if files_by_name[&level.name.key()].len() == 1 {
            level.older_keys.reverse();
        }
        level.older_keys.dedup();
        let count = older_counts.entry(level.older_keys[0].clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            level.older_keys = vec![format!("{}-{count}", level.older_keys[0])];
        }
    }
}
