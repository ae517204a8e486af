//! Kinds and parameters whose names other games' maps also use, for things of their own.
//!
//! Another game's `Portal` or `Crate` must never stop a map from opening. If such a piece doesn't fit boxhop's kind, it
//! is guessed from its words or left out, with a note.

use super::fitting::ParameterFitter;
use super::parameters;
use crate::format::legend::Legend;
use crate::format::map::model::{EditorMap, Piece};
use crate::format::map::words::PLATFORM;
use crate::rules::{Kind, Message, Parameters};

const AMBIGUOUS_KINDS: [&str; 9] = ["power", "refill", "switch", "crate", "portal", "saw", "ice", "conveyor", "water"];
/// Ambiguous parameters of other kinds, each as the kind's name and the parameter's.
const AMBIGUOUS_PARAMETERS: [(&str, &str); 4] =
    [("spring", "direction"), ("platform", "tag"), ("platform", "on_touch"), ("door", "coins")];

/// How to read a class that names one of the ambiguous kinds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum AmbiguousKinds {
    /// The piece is of that kind, if it has what the kind needs.
    #[default]
    AsKinds,
    /// The class is just a word to guess from.
    AsWords,
}

/// Why a piece can't be of the kind that its class or a legend key names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KindMismatch {
    SawWithoutPath,
    SwitchWithoutTag,
    /// The kind doesn't accept the piece's properties.
    Rejected {
        kind: &'static str,
        cause: Message,
    },
}

/// Returns whether other games' maps use the name of this `kind` for things of their own.
pub fn is_ambiguous_kind(kind: &str) -> bool {
    AMBIGUOUS_KINDS.contains(&kind)
}

/// Returns whether `piece`, whose class is the name of `kind`, may have been drawn as something else for another game.
///
/// That holds for kinds with common names, such as `crate` or `portal`, and for a `platform` that doesn't move.
pub fn is_ambiguous_for(piece: &Piece, kind: &Kind) -> bool {
    is_ambiguous_kind(kind.name()) || (kind.name() == PLATFORM && !parameters::is_meant_to_move(piece))
}

/// Returns whether another game may mean something else by this `parameter` of `kind`, so that a bad value is no error.
pub fn is_ambiguous_parameter(kind: &str, parameter: &str) -> bool {
    is_ambiguous_kind(kind) || AMBIGUOUS_PARAMETERS.contains(&(kind, parameter))
}

/// Returns whether `map` may have a door with no `tag`, the name that links a switch to what it opens.
///
/// A switch with no tag would open such a door. Any door that `legend` makes is assumed to be one.
pub fn has_untagged_door(map: &EditorMap, legend: &Legend) -> bool {
    let is_untagged_door =
        |piece: &Piece| piece.class.trim().eq_ignore_ascii_case("door") && piece.property("tag").is_none();
    map.layers.iter().flat_map(|layer| &layer.pieces).any(is_untagged_door)
        || legend.values().any(|entry| entry.role.name() == "door")
}

/// Returns why the tile or object `piece` can't be of `kind`, or `None` if it can. `fitter` tries its properties out.
///
/// Only kinds whose names other games use too are checked, since their `Saw` or `Switch` may be something else. A saw
/// normally needs a `to` or a `path`, and a switch needs a `tag` or `held`. `works_without_parameters` waives those two
/// needs.
pub fn find_mismatch(
    piece: &Piece,
    kind: &Kind,
    works_without_parameters: bool,
    fitter: &mut ParameterFitter,
) -> Option<KindMismatch> {
    if !is_ambiguous_kind(kind.name()) {
        return None;
    }
    let fitted = fitter.fit(piece, kind, &Parameters::new(), |_| true);
    let lacks_both = |first: &str, second: &str| {
        !works_without_parameters && !fitted.parameters.contains_key(first) && !fitted.parameters.contains_key(second)
    };
    let mismatch = match kind.name() {
        "saw" if lacks_both("to", "path") => KindMismatch::SawWithoutPath,
        "switch" if lacks_both("tag", "held") => KindMismatch::SwitchWithoutTag,
        // The `?` returns `None` if the kind accepts the parameters.
        name => KindMismatch::Rejected { kind: name, cause: fitter.find_problem(kind, &fitted.parameters)?.cause },
    };
    // If a property had a bad value, that explains more than the gap which dropping it has left.
    match fitted.dropped.into_iter().next() {
        Some(dropped) => Some(KindMismatch::Rejected { kind: kind.name(), cause: dropped.problem.cause }),
        None => Some(mismatch),
    }
}
