//! Where the player's files are.

use std::hash::Hasher;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use fnv::FnvHasher;

use crate::kinds;
use crate::rules::Kinds;

/// The folders that hold boxhop's own.
#[derive(Clone)]
pub struct SaveFolders {
    /// For settings.
    pub config: PathBuf,
    /// For progress and bests.
    pub data: PathBuf,
}

impl SaveFolders {
    /// The platform's usual ones. A user with no home has none.
    pub fn platform_default() -> Option<Self> {
        let base = etcetera::base_strategy::choose_native_strategy().ok()?;
        Some(Self { config: base.config_dir(), data: base.data_dir() })
    }

    /// Settings are the player's, so every build shares them.
    pub(super) fn of_settings(&self) -> PathBuf {
        self.config.join("boxhop")
    }

    /// A game has the same wins in every build, so that it can gain an ability.
    pub(super) fn of_game(&self, id: &str) -> PathBuf {
        self.data.join("boxhop").join("games").join(id)
    }

    /// Where version 0.2 kept a game's wins for builds with abilities or built-in kinds of their own.
    pub(super) fn of_game_in_builds(&self, id: &str) -> Vec<PathBuf> {
        let builds = self.data.join("boxhop").join("builds").read_dir().into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = builds.map(|build| build.path().join("games").join(id)).collect();
        folders.sort();
        folders
    }

    /// For the built-in game and lone levels. A build that replaces the guy or a built-in kind has wins of its own.
    pub(super) fn of_wins(&self, kinds: &Kinds) -> PathBuf {
        let stock = self.data.join("boxhop");
        build_name(kinds).map_or(stock.clone(), |name| stock.join("builds").join(name))
    }
}

/// Such as `mygame-1c9f04e2`: the crate that adds abilities or replaces built-in kinds, and a hash of the names of its functions that do.
/// So it lasts through edits to those functions, and through new versions of boxhop and of Rust.
fn build_name(kinds: &Kinds) -> Option<String> {
    let is_ability = |name: &str| kinds.abilities().iter().any(|ability| ability.name() == name);
    let (stock, mut replacements) = (kinds::built_in().source_paths(), kinds.source_paths());
    // A new kind plays no part in a level that doesn't place it, but a new ability does.
    replacements.retain(|it| !stock.contains(it) && (is_ability(it.0) || stock.iter().any(|own| own.0 == it.0)));
    replacements.sort_unstable();

    let mut hasher = FnvHasher::default();
    let names = replacements.iter().flat_map(|&(name, origin)| [name].into_iter().chain(users_paths(origin)));
    names.for_each(|name| hasher.write(format!("{name} ").as_bytes()));
    let path = users_paths(replacements.first()?.1).next().unwrap_or("boxhop");
    Some(format!("{}-{:08x}", path.split("::").next()?, hasher.finish() as u32))
}

/// `mygame::shielded`, of `boxhop::kinds::guy<mygame::shielded>::{{closure}}`.
fn users_paths(origin: &'static str) -> impl Iterator<Item = &'static str> {
    let pieces = origin.split(|next: char| !(next.is_alphanumeric() || "_:".contains(next)));
    pieces.map(|piece| piece.trim_matches(':')).filter(|path| path.contains("::") && !path.starts_with("boxhop::"))
}
