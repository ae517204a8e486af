//! Finds the goal of a map in which nothing is plainly called one, and decides what a door with no key is.

use glam::DVec2;

use super::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::legend::Role;
use crate::format::map::model::{EditorMap, MapLayer, Piece};
use crate::format::map::words::{
    DOOR, ExitWord, GOAL, START, exit_word, is_arrival_name, is_lock_name, is_only_exit_words,
};
use crate::rules::Kinds;

/// Pieces whose centres are within this many cells are parts of one thing, as the two tiles of a tall door are.
const SAME_THING_DISTANCE: f64 = 2.5;

/// A piece that has a word such as `end` or `portal`.
struct Candidate {
    layer: usize,
    piece: usize,
    word: ExitWord,
    /// In cells.
    centre: DVec2,
}

/// If the map has no goal, makes one of the piece whose name most suggests a way out. Of several, it takes the one that is
/// furthest from the start, since the others are often the way in.
pub fn guess_goal(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds) {
    let Ok(goal) = Role::named(GOAL, kinds) else { return };
    if decided.iter().flatten().any(|decision| decision.role.name() == GOAL) {
        return;
    }
    let mut start = None;
    let mut candidates = Vec::new();
    for (layer_index, (layer, decisions)) in map.layers.iter().zip(&*decided).enumerate() {
        let words: Vec<Option<ExitWord>> = decisions.iter().map(|decision| exit_word_of(decision, layer)).collect();
        let is_start = |decision: &RoleDecision| decision.role.name() == START;
        if !words.iter().any(Option::is_some) && !decisions.iter().any(is_start) {
            continue;
        }
        for (piece, centre) in layer.piece_centres().into_iter().enumerate() {
            if is_start(&decisions[piece]) {
                start.get_or_insert(centre);
            } else if let Some(word) = words[piece] {
                candidates.push(Candidate { layer: layer_index, piece, word, centre });
            }
        }
    }
    // A teleporter whose destination is marked leads somewhere in this map.
    if candidates.iter().any(|candidate| is_arrival_name(&decided[candidate.layer][candidate.piece].piece.name)) {
        candidates.retain(|candidate| candidate.word == ExitWord::Ending);
    }
    candidates.retain(|candidate| start.is_none_or(|start| candidate.centre.distance(start) > SAME_THING_DISTANCE));
    if candidates.len() > 1 {
        // Of several doors, one with a lock is more likely on the way than at its end.
        candidates.retain(|candidate| !has_lock_property(decided[candidate.layer][candidate.piece].piece));
    }
    let distance = |candidate: &Candidate| candidate.centre.distance(start.unwrap_or(candidate.centre.with_x(0.0)));
    let compare = |one: &&Candidate, other: &&Candidate| {
        other.word.cmp(&one.word).then(distance(one).total_cmp(&distance(other)))
    };
    let Some(best) = candidates.iter().max_by(compare) else { return };
    for part in candidates.iter().filter(|part| part.centre.distance(best.centre) <= SAME_THING_DISTANCE) {
        let decision = &mut decided[part.layer][part.piece];
        *decision = RoleDecision::new(decision.piece, goal.clone(), RoleReason::ExitWord(best.word));
    }
}

fn has_lock_property(piece: &Piece) -> bool {
    piece.properties.iter().any(|property| is_lock_name(&property.name))
}

/// Returns how strongly the names of a piece in `layer` suggest a way out, unless it has a better role.
fn exit_word_of(decision: &RoleDecision, layer: &MapLayer) -> Option<ExitWord> {
    let piece = decision.piece;
    let has_no_role = decision.reason == RoleReason::Unknown || is_door_without_lock(decision);
    let is_terrain_by_default = matches!(decision.role, Role::Tile(_))
        && (decision.reason.is_by_layer() || !decision.reason.is_explicit())
        && !matches!(decision.reason, RoleReason::Parallax | RoleReason::UsedAsPath | RoleReason::ExtraShapeOfThing);
    let own_names = [&piece.class, &piece.tile_class, &piece.name].map(String::as_str);
    let set_properties = piece.properties.iter().filter(|property| !property.values.is_empty() && !property.is_false());
    if has_no_role {
        let names = own_names.into_iter().chain(set_properties.map(|property| property.name.as_str()));
        return names.chain([layer.name()]).filter_map(exit_word).min();
    }
    // The `end` of a ledge or of a rope is no way out, so terrain counts only if its whole name says so.
    let is_plain_exit = |name: &&str| is_terrain_by_default && is_only_exit_words(name);
    own_names.into_iter().filter(is_plain_exit).filter_map(exit_word).min()
}

/// Returns whether a piece was guessed to be a door, and has none of the properties of boxhop's own doors.
fn is_door_without_lock(decision: &RoleDecision) -> bool {
    let has_lock = decision.piece.property("tag").is_some() || decision.piece.property("coins").is_some();
    decision.role.name() == DOOR && !decision.is_from_legend() && !has_lock
}

/// Leaves out each door that was probably drawn for another game, if the map has no key, switch or flock to open it. The
/// class `door` in small letters may be meant for boxhop, and stays a door.
pub fn leave_out_doors_without_keys(decided: &mut RoleDecisions) {
    if decided.iter().flatten().any(|decision| ["key", "switch", "flock"].contains(&decision.role.name())) {
        return;
    }
    for decision in decided.iter_mut().flatten() {
        if is_door_without_lock(decision) && decision.piece.class != DOOR {
            decision.leave_out(RoleReason::DoorWithoutKey);
        }
    }
}
