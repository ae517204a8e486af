//! What the editor tells the designer about something that has just happened. `messages::editor` puts it into words.

use std::path::PathBuf;

use crate::rules::Problem;

/// A message for the line under the level.
#[derive(Clone, Debug)]
pub enum Notice {
    /// An edit was refused, or a file couldn't be written.
    Failed(Problem),
    Saved(Vec<PathBuf>),
    /// Another program has saved this file, and the editor has taken it in.
    TakenIn(PathBuf),
    /// Unsaved work from an earlier run of the editor has been brought back.
    Restored,
    /// The designer's version of a file that another program has changed was kept at this path.
    KeptAsCopy(PathBuf),
    /// A page is being made, which will be written at this path.
    Exporting(PathBuf),
    Exported {
        page: PathBuf,
        notes: Vec<String>,
        /// Whether the page went to the browser's downloads, and not to its path.
        is_download: bool,
    },
    MapExported(PathBuf),
    UsedAsBackdrop(PathBuf),
    Deleted(PathBuf),
    /// A tool that changes tiles was used on a Tiled or LDtk map.
    MapIsNotPainted,
}

impl Notice {
    /// Returns for how many seconds the notice is shown, or `None` if it stays until it is closed or replaced.
    pub fn lifetime(&self) -> Option<f64> {
        match self {
            Self::Saved(_) => Some(2.0),
            Self::TakenIn(_) | Self::MapIsNotPainted | Self::UsedAsBackdrop(_) | Self::Deleted(_) => Some(6.0),
            Self::Failed(_)
            | Self::Restored
            | Self::KeptAsCopy(_)
            | Self::Exporting(_)
            | Self::Exported { .. }
            | Self::MapExported(_) => None,
        }
    }
}

/// What is known about the positions of one slider.
pub struct RangeSummary {
    /// The unbroken stretches of positions at which the level has been won, each as its first and its last value.
    pub won: Vec<(f64, f64)>,
    /// Those at which it is proved that the level can't be won.
    pub lost: Vec<(f64, f64)>,
    /// Those at which it is proved that the level's `needs` hold.
    pub needs_hold: Vec<(f64, f64)>,
    /// Those at which the level has been won without something that its `needs` lists.
    pub needs_skipped: Vec<(f64, f64)>,
}
