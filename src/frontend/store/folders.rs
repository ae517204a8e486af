//! Chooses the folders that hold the player's files.

use std::hash::Hasher;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use fnv::FnvHasher;

use crate::kinds;
use crate::rules::Kinds;

/// The two folders in which boxhop makes its own folders for the player's files.
#[derive(Clone, Debug)]
pub struct SaveFolders {
    /// The folder for settings, such as `~/.config`.
    pub config: PathBuf,
    /// The folder for progress and best runs, such as `~/.local/share`.
    pub data: PathBuf,
}

impl SaveFolders {
    /// Returns the usual folders on this operating system, or `None` if the user has no home folder.
    pub fn platform_default() -> Option<Self> {
        let base = etcetera::base_strategy::choose_native_strategy().ok()?;
        Some(Self { config: base.config_dir(), data: base.data_dir() })
    }

    /// Returns the folder for the player's settings, which every game and every build of boxhop shares.
    pub(super) fn settings_folder(&self) -> PathBuf {
        self.config.join("boxhop")
    }

    /// Returns the folder for the wins of the game that has this `id`. Every build shares it, so that players keep
    /// their wins when the designer adds an ability.
    pub(super) fn game_folder(&self, id: &str) -> PathBuf {
        self.data.join("boxhop").join("games").join(id)
    }

    /// Lists the folders in which version 0.2 may have kept wins of the game that has this `id`. It had a separate one
    /// for each custom build.
    pub(super) fn older_game_folders(&self, id: &str) -> Vec<PathBuf> {
        let Ok(builds) = self.data.join("boxhop").join("builds").read_dir() else { return Vec::new() };
        let mut folders: Vec<PathBuf> =
            builds.filter_map(Result::ok).map(|build| build.path().join("games").join(id)).collect();
        folders.sort();
        folders
    }

    /// Returns the folder for wins of the built-in game and of single levels. A build whose `kinds` change how those
    /// levels play has a folder of its own.
    pub(super) fn default_wins_folder(&self, kinds: &Kinds) -> PathBuf {
        let folder = self.data.join("boxhop");
        match custom_build_name(kinds) {
            Some(name) => folder.join("builds").join(name),
            None => folder,
        }
    }
}

/// Returns a name for the save folder of a program that has changed how boxhop's levels play, such as
/// `mygame-1c9f04e2`. That is so if `kinds` adds an ability or replaces a built-in kind. Otherwise returns `None`.
///
/// The name is the user's crate, and a hash of the names of the functions that define those changes. It therefore stays
/// the same when those functions are edited, and with new versions of boxhop and of Rust.
fn custom_build_name(kinds: &Kinds) -> Option<String> {
    let built_in = kinds::built_in().source_paths();
    let mut changes = kinds.source_paths();
    // A new kind has no effect on a level that doesn't use it, but a new ability does.
    changes.retain(|&(name, source_path)| {
        let is_ability = kinds.abilities().iter().any(|ability| ability.name() == name);
        let has_built_in_name = built_in.iter().any(|&(built_in_name, _)| built_in_name == name);
        (is_ability || has_built_in_name) && !built_in.contains(&(name, source_path))
    });
    changes.sort_unstable();
    name_for_changes(&changes)
}

/// Makes a name such as `mygame-1c9f04e2` for the save folder of a program that has its own abilities or has replaced
/// built-in kinds. The name is the program's crate and a hash of the `changes`. Returns `None` if there are none.
///
/// Each change is the name of a kind or an ability, with the Rust type name of the function that defines it.
fn name_for_changes(changes: &[(&str, &'static str)]) -> Option<String> {
    let mut hasher = FnvHasher::default();
    for &(name, source_path) in changes {
        hasher.write(format!("{name} ").as_bytes());
        for path in paths_outside_boxhop(source_path) {
            hasher.write(format!("{path} ").as_bytes());
        }
    }
    let &(_, first_source_path) = changes.first()?;
    let first_function = paths_outside_boxhop(first_source_path).next().unwrap_or("boxhop");
    let crate_name = first_function.split("::").next()?;
    Some(format!("{crate_name}-{:08x}", hasher.finish() as u32))
}

/// Lists the Rust paths in a `type_name` that aren't boxhop's own. For
/// `boxhop::kinds::guy<mygame::shielded>::{{closure}}`, that is `mygame::shielded`.
fn paths_outside_boxhop(type_name: &'static str) -> impl Iterator<Item = &'static str> {
    let pieces = type_name.split(|next: char| !(next.is_alphanumeric() || "_:".contains(next)));
    pieces.map(|piece| piece.trim_matches(':')).filter(|path| path.contains("::") && !path.starts_with("boxhop::"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Players' wins are stored under this name, so it must never change.
    #[test]
    fn a_custom_builds_folder_has_the_name_that_released_versions_gave_it() {
        let changes = [("guy", "boxhop::kinds::guy::guy<saves::builds::shielded>::{{closure}}")];
        assert_eq!(name_for_changes(&changes).unwrap(), "saves-1a731cad");
    }
}
