//! The editor's notices, and the words on the buttons that mend a finding.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use super::phrases::{count, list};
use crate::check::describe_retuning;
use crate::editor::{Choice, Notice, Question, RangeSummary, Remedy};
use crate::engine::one_line;

fn file_name(path: &Path) -> String {
    one_line(&path.file_name().unwrap_or_default().to_string_lossy())
}

impl Display for Notice {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Failed(problem) if problem.place.is_some() => {
                write!(out, "Not changed: {}", one_line(problem.cause.as_str()))
            }
            Self::Failed(problem) => out.write_str(&problem.headline()),
            Self::Saved(paths) if paths.is_empty() => out.write_str("Everything is saved."),
            Self::Saved(paths) => write!(out, "Saved {}.", list(paths.iter().map(|path| file_name(path)), "and")),
            Self::TakenIn(path) => {
                write!(out, "Another program or tab saved {}, and its changes have been taken in.", file_name(path))
            }
            Self::Restored => {
                out.write_str("Your unsaved changes from last time are back. Save to keep them, or undo to drop them.")
            }
            Self::KeptAsCopy(path) => write!(out, "Your version is saved as {}.", file_name(path)),
            Self::Exporting(page) if cfg!(carries_pages) => write!(out, "Making the web page {}.", file_name(page)),
            Self::Exporting(page) => write!(
                out,
                "Making the web page {}. The first time, Rust's cargo compiles the game, which takes a few minutes. \
                 You can go on working.",
                file_name(page)
            ),
            Self::MapExported(map) => write!(out, "Exported to {}.", one_line(&map.display().to_string())),
            Self::Deleted(path) => write!(out, "Deleted {}.", file_name(path)),
            Self::UsedAsBackdrop(image) => write!(out, "{} is now the level's backdrop.", file_name(image)),
            Self::Exported { page, notes, is_download } => {
                if *is_download {
                    write!(out, "{} is in your downloads. That one file is the whole game.", file_name(page))?;
                } else {
                    write!(out, "Exported to {}.", one_line(&page.display().to_string()))?;
                }
                notes.iter().try_for_each(|note| write!(out, " Note: {}.", one_line(note)))
            }
            Self::MapIsNotPainted => {
                out.write_str("A map's tiles are painted in Tiled or LDtk. Save it there, and it changes here.")
            }
        }
    }
}

impl Display for Remedy {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::DeadlyRow(_) => out.write_str("Falling this far kills"),
            Self::NoDropThrough => out.write_str("Ledges can't be dropped through"),
            Self::Retune(changes) if changes.len() == 1 => write!(out, "Set {}", describe_retuning(changes)),
            Self::Retune(_) => out.write_str("Use these moves"),
            Self::Tiles(tiles) => write!(out, "Change {}", count(tiles.len(), "tile")),
            Self::Ladder(_) => out.write_str("Add a ladder"),
            Self::Spikes(_) => out.write_str("Add spikes"),
            Self::Retag(_, tag) => write!(out, "Tag it {}", one_line(tag)),
            Self::Accept { .. } => out.write_str("It's meant"),
        }
    }
}

impl RangeSummary {
    /// Says in words what the band under a slider shows. `has_needs` says whether the level has any `needs`.
    pub(crate) fn describe(&self, has_needs: bool) -> String {
        let mut parts = vec![("This level can be won at", &self.won), ("Impossible at", &self.lost)];
        if has_needs {
            parts.extend([("Needs hold at", &self.needs_hold), ("Needs can be skipped at", &self.needs_skipped)]);
        }
        let describe =
            |&(first, last): &(f64, f64)| if first == last { first.to_string() } else { format!("{first} to {last}") };
        let known = parts.into_iter().filter(|(_, stretches)| !stretches.is_empty());
        let sentences: Vec<String> = known
            .map(|(words, stretches)| format!("{words} {}.", list(stretches.iter().map(describe), "and")))
            .collect();
        sentences.join(" ")
    }
}

impl Display for Question {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Ground => out.write_str("Which layer is the ground?"),
            Self::Start => out.write_str("Where does the player start?"),
            Self::Goal => out.write_str("Where does the level end?"),
            Self::Lock => out.write_str("What opens the exit?"),
            Self::Moves => out.write_str("How does the player move?"),
            Self::Piece(doubt) => write!(out, "What is {}?", doubt.subject),
        }
    }
}

impl Display for Choice {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::GroundLayers(layers) => out.write_str(&list(layers, "and")),
            Self::Guessed(cell) => write!(out, "in the ring, at {cell}"),
            Self::Marked(cell) => write!(out, "the start at {cell}"),
            Self::Piece(subject) => out.write_str(subject),
            Self::RightEdge => out.write_str("at the right edge"),
            Self::GoalNeeds(needs) => out.write_str(match *needs {
                "key" => "the key",
                "coins" => "all the coins",
                _ => "nothing: it is always open",
            }),
            Self::Role(role) => out.write_str(match *role {
                "empty" => "nothing that matters",
                "walker" => "an enemy",
                "coin" => "a pick-up",
                "spikes" => "deadly",
                "oneway" => "a one-way ledge",
                "ladder" => "a ladder",
                "spring" => "a spring",
                "brick" => "a block that breaks",
                other => other,
            }),
            Self::AllHarmless => out.write_str("nothing in pink matters"),
        }
    }
}
