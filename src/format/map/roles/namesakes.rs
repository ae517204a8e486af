//! Kinds and parameters whose names other games' maps use for things of their own. None of them may stop a map from
//! opening: what doesn't fit is guessed by its words, or left out, with a note.

use super::fitting::Fitter;
use crate::format::legend::Legend;
use crate::format::map::model::{EditorMap, Piece};
use crate::rules::{Kind, Parameters};

const KINDS: [&str; 9] = ["power", "refill", "switch", "crate", "portal", "saw", "ice", "conveyor", "water"];
const PARAMETERS: [(&str, &str); 4] =
    [("spring", "direction"), ("platform", "tag"), ("platform", "on_touch"), ("door", "coins")];

pub fn is_kind(kind: &str) -> bool {
    KINDS.contains(&kind)
}

pub fn is_parameter(kind: &str, name: &str) -> bool {
    is_kind(kind) || PARAMETERS.contains(&(kind, name))
}

/// Whether a switch with no tag may have something to open.
pub fn has_plain_door(map: &EditorMap, legend: &Legend) -> bool {
    let is_plain_door = |it: &Piece| it.class.trim().eq_ignore_ascii_case("door") && it.property("tag").is_none();
    map.layers.iter().flat_map(|layer| &layer.pieces).any(is_plain_door)
        || legend.values().any(|entry| entry.role.name() == "door")
}

/// Why `piece` can't be of `kind`, if it can't. It `is_wanted` where a bare one would have a use: a saw that stands
/// still, or a switch with no tag.
pub fn lack(piece: &Piece, kind: &Kind, is_wanted: bool, fitter: &mut Fitter) -> Option<String> {
    if !is_kind(kind.name()) {
        return None;
    }
    let fit = fitter.fit(piece, kind, &Parameters::new(), |_| true);
    let has = |names: [&str; 2]| is_wanted || names.iter().any(|&name| fit.parameters.contains_key(name));
    let lack = match kind.name() {
        "saw" if !has(["to", "path"]) => "it has no `to` or `path`".into(),
        "switch" if !has(["tag", "held"]) => "it has no `tag`".into(),
        _ => fitter.refusal(kind, &fit.parameters)?.cause.to_string(),
    };
    let cause = fit.left_out.into_iter().next().map_or(lack, |(_, problem)| problem.cause.to_string());
    Some(format!("it is no {}, as {cause}", kind.name()))
}
