//! The wording of what a verdict assumes of a map, and of how to settle each assumption.

use std::fmt;

use crate::format::map::level::assumptions::{GuessAdvice, MapGuess};
use crate::format::toml_tree::quote_string;
use crate::messages::names::quoted;
use crate::messages::phrases;

impl fmt::Display for MapGuess {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ground { layer } => write!(out, "the layer {} is ground, though nothing names it so", quoted(layer)),
            Self::Picture { layer } => write!(out, "the layer {} is only a picture", quoted(layer)),
            Self::SolidValue { key } => write!(out, "the cells of {} are solid ground", quoted(key)),
            Self::Start { cell } => write!(out, "the start is at {}, since none is marked", phrases::cell(*cell)),
            Self::StartByName { key } => {
                write!(out, "{} is the player's start, and not an enemy's", quoted(name_in(key)))
            }
            Self::Goal { key, cell } => write!(out, "{} at {} is the goal", quoted(name_in(key)), phrases::cell(*cell)),
            Self::GoalInGround { cell } => {
                write!(out, "the ground that covers the goal at {} is solid", phrases::cell(*cell))
            }
            Self::GoalNeedsKey => out.write_str("the exit is locked until the player has the key"),
            Self::GoalIsOpen { property } => {
                write!(out, "the exit is open, though it has the property {}", quoted(property))
            }
            Self::AnyKeyOpensAnyDoor => out.write_str("any one key opens all the doors"),
            Self::DefaultMoves => {
                out.write_str("the player has only boxhop's default moves, since no `[tuning]` is given")
            }
        }
    }
}

/// Returns the name in a legend key such as `class:Door`.
fn name_in(key: &str) -> &str {
    key.split_once(':').map_or(key, |(_, name)| name)
}

impl fmt::Display for GuessAdvice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let layer_key = |layer: &str| quote_string(&format!("layer:{layer}"));
        match &self.0 {
            MapGuess::Ground { layer } => write!(out, "if so, write {} = \"solid\" in a legend", layer_key(layer)),
            MapGuess::Picture { layer } => write!(out, "if not, write {} = \"solid\" in a legend", layer_key(layer)),
            MapGuess::SolidValue { key } => {
                write!(out, "to settle it, write {} = \"solid\" or another role in a legend", quote_string(key))
            }
            MapGuess::Start { .. } => out.write_str("to choose, write `start = [column, row]` in a legend"),
            MapGuess::StartByName { key } => write!(out, "if so, write {} = \"start\" in a legend", quote_string(key)),
            MapGuess::Goal { .. } | MapGuess::GoalInGround { .. } => {
                out.write_str("to choose, write `goal = [column, row]` in a legend")
            }
            MapGuess::GoalNeedsKey | MapGuess::GoalIsOpen { .. } => {
                out.write_str("to choose, set `goal_needs` to \"key\", \"coins\" or \"nothing\" in a legend")
            }
            MapGuess::AnyKeyOpensAnyDoor => out.write_str(
                "to pair them, give each a tag in a legend, as in \"name:RedKey\" = { kind = \"key\", tag = \"red\" }",
            ),
            MapGuess::DefaultMoves => out.write_str("`boxhop edit` asks for the game's own numbers"),
        }
    }
}
