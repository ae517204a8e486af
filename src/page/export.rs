//! Makes a game's web page, for both `boxhop export` and the editor's own page.

use std::path::PathBuf;

use super::html;
use crate::check::{Options, Verdict, check};
use crate::format::{Files, GameOutline, LevelName, id_from_name};
use crate::rules::{Detail, GameState, Kinds, Problem};
use crate::screens::{Campaign, CampaignLevel};

/// The number of states that is searched in each level, to warn of one that can't be won.
const QUICK_CHECK_STATES: u64 = 20_000;

/// Why an export is refused.
#[derive(Debug)]
pub enum ExportError {
    UnknownExtension,
    EditorIsNotHtml,
    /// A whole game was to be written as one Tiled map.
    MapOfGame,
    /// An image that the game shows couldn't be read. The text is the note that says which, and why.
    MissingArt(String),
}

impl Detail for ExportError {}

/// A remark on an export.
#[derive(Debug)]
pub enum ExportNote {
    /// The game stores progress under an id made from its name, so renaming it would hide that progress.
    GameHasNoId {
        game_file: PathBuf,
        id: String,
    },
    /// The page includes something from a file outside the game's folder.
    OutsideFile(PathBuf),
    Unwinnable {
        level_key: String,
        reason: String,
    },
    MapWritten(Vec<PathBuf>),
    Written {
        page: PathBuf,
        bytes: usize,
    },
}

/// Loads the level `name` as a game that has only that level and no worlds.
pub fn game_of_one_level(name: LevelName, kinds: &Kinds, files: &mut Files) -> Result<Campaign, Problem> {
    let level = name.load(kinds, files)?;
    let title = level.spec().name.clone();
    let music = name.tune(kinds, files);
    Ok(Campaign {
        outline: GameOutline { id: id_from_name(&title), name: title, music, ..GameOutline::default() },
        levels: vec![CampaignLevel { key: name.key(), name, world: 0, level, ghost: Default::default() }],
        ..Campaign::default()
    })
}

/// Fails if an image couldn't be read when a game was loaded from `inputs`.
pub fn require_all_art(inputs: &Files) -> Result<(), Problem> {
    match inputs.unread_images.first() {
        Some(note) => Err(Problem::new(ExportError::MissingArt(note.to_string()))),
        None => Ok(()),
    }
}

/// Returns the HTML of the page that plays `game`. `module` is its program, as [`html::encode`] gives it.
pub fn game_page(game: &Campaign, module: &str) -> Result<String, Problem> {
    Ok(html::game_page(&game.outline.name, module, &game.pack()?))
}

/// Returns a note if a quick check shows that a level can't be won. That isn't an error, since a toy may have no goal.
pub fn unwinnable_note(entry: &CampaignLevel) -> Option<ExportNote> {
    let reason = match check(&GameState::new(entry.level.clone()), &Options::states(QUICK_CHECK_STATES)) {
        Ok(report) if report.verdict == Verdict::Unbeatable => report.reason,
        Ok(_) => return None,
        Err(problem) => problem.cause.to_string(),
    };
    Some(ExportNote::Unwinnable { level_key: entry.key.clone(), reason })
}
