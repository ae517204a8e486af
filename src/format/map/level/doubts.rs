//! Finds the guesses about a map that could change whether its level can be won.

use glam::{DVec2, IVec2};

use super::areas::area_inside_map;
use crate::format::map::model::{EditorMap, MapLayer};
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::map::roles::evidence::covers_nearly_all;
use crate::format::map::roles::selectors::key_for_decision;
use crate::format::map::words::START;
use crate::rules::{Area, Detail, Doubt, Kinds};

/// After this many doubts about pieces, the rest are merged into one doubt that covers the whole map.
const MAX_DOUBTS: usize = 1_000;

/// What a [`Doubt`] is about.
#[derive(Debug)]
pub enum DoubtSubject {
    /// A piece with this class or name was left out.
    NamedPiece {
        name: String,
        cell: IVec2,
    },
    /// An object or a tile with no class or name was left out.
    UnnamedPiece {
        is_object: bool,
        layer: String,
        cell: IVec2,
    },
    /// A layer was made the ground, although nothing stands on it.
    GuessedGround {
        layer: String,
    },
    NoStart,
    SeveralStarts,
}

impl Detail for DoubtSubject {}

/// What the designer can do to settle a [`Doubt`].
#[derive(Debug)]
pub enum DoubtAdvice {
    /// Give the piece a role, with this legend key.
    GiveRole {
        key: String,
    },
    /// Make the layer solid, with this legend key.
    ConfirmGround {
        key: String,
    },
    MarkStart,
    ChooseStart,
}

impl Detail for DoubtAdvice {}

/// Returns, for each layer of `map`, whether each of its pieces (its objects and its different tiles) is in doubt.
///
/// A piece is in doubt if the guess at what it is may be wrong in a way that changes whether the level can be won. For
/// example, an unrecognised object that was left out might be a teleporter.
pub fn pieces_in_doubt(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Vec<Vec<bool>> {
    let mut in_doubt = Vec::new();
    for (layer, decisions) in map.layers.iter().zip(decided) {
        // A tile with no role is only scenery if other tiles of its layer were recognised, or if the layer is a sky.
        // Ground that the legend picks out of the layer doesn't count as recognised.
        let layer_may_be_terrain = !covers_nearly_all(layer.piece_count(), map)
            && decisions.iter().all(|other| other.reason == RoleReason::Unknown || other.is_ground_from_legend(kinds));
        in_doubt.push(decisions.iter().map(|decision| is_in_doubt(decision, layer_may_be_terrain)).collect());
    }
    in_doubt
}

/// Returns whether `decision`, about what a tile or an object is, may well be wrong in a way that changes whether the
/// level can be won.
///
/// A tile that wasn't recognised counts only if `layer_may_be_terrain`. Otherwise it is taken for scenery.
fn is_in_doubt(decision: &RoleDecision, layer_may_be_terrain: bool) -> bool {
    let Some(object) = &decision.piece.object else {
        return match decision.reason {
            RoleReason::Unknown => layer_may_be_terrain,
            // Both are guessed from the layout alone: a tile left out for hanging in the air, or ground with nothing on
            // it.
            RoleReason::Floating | RoleReason::MostLikeGround => true,
            _ => false,
        };
    };
    let is_weak_reason = matches!(
        decision.reason,
        RoleReason::Unknown
            | RoleReason::MovingWithoutPath
            | RoleReason::DoorWithoutKey
            | RoleReason::MissingParameters
            | RoleReason::Outranked(START)
    );
    is_weak_reason && decision.is_left_out() && !object.is_text
}

/// Returns the doubts about the tiles and objects of `map`. A doubt records a guess that could change whether the level
/// can be won.
///
/// First comes each layer that was made ground on weak evidence, and then each object or row of tiles that was left out
/// although it might matter.
pub fn doubts_about_pieces(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for (layer, decisions) in map.layers.iter().zip(decided) {
        if decisions.iter().any(|decision| decision.reason == RoleReason::MostLikeGround) {
            doubts.push(doubt_about_guessed_ground(map, layer));
        }
    }
    let in_doubt = pieces_in_doubt(map, decided, kinds);
    let mut piece_doubt_count = 0;
    for (index, layer) in map.layers.iter().enumerate() {
        for left_out in left_out_boxes(layer, &decided[index], &in_doubt[index]) {
            let Some(area) = area_inside_map(&map.terrain, left_out.min, left_out.max) else { continue };
            let doubt = doubt_about_left_out_piece(map, layer, &decided[index][left_out.piece_index], area);
            // There are too many to list, so one last doubt that covers the whole map stands for the rest.
            if piece_doubt_count == MAX_DOUBTS {
                doubts.push(Doubt { area: Some(map.terrain.bounds()), ..doubt });
                return doubts;
            }
            doubts.push(doubt);
            piece_doubt_count += 1;
        }
    }
    doubts
}

/// Returns a record that `layer` was guessed to be the ground although nothing stands on it, with advice on how to
/// confirm that.
///
/// The guess could change whether the level can be won from anywhere, so the record covers the whole of `map`.
fn doubt_about_guessed_ground(map: &EditorMap, layer: &MapLayer) -> Doubt {
    Doubt {
        area: Some(map.terrain.bounds()),
        possible_starts: Vec::new(),
        may_move: true,
        subject: DoubtSubject::GuessedGround { layer: layer.name().into() }.into(),
        advice: DoubtAdvice::ConfirmGround { key: format!("layer:{}", layer.name()) }.into(),
    }
}

/// Returns a record that a tile or an object was left out of the level by a guess, although it might affect whether the
/// level can be won.
///
/// `decision` is that guess, and `area` is what the piece of `layer` would have covered. The record names the piece,
/// and gives the legend key by which the designer can say what it is.
fn doubt_about_left_out_piece(map: &EditorMap, layer: &MapLayer, decision: &RoleDecision, area: Area) -> Doubt {
    let piece = decision.piece;
    let is_object = piece.object.is_some();
    let cell = area.standing_cell();
    let name = [&piece.class, &piece.name].into_iter().find(|name| !name.is_empty());
    let subject = match name {
        Some(name) => DoubtSubject::NamedPiece { name: name.clone(), cell },
        None => DoubtSubject::UnnamedPiece { is_object, layer: layer.name().into(), cell },
    };
    let key = match &piece.object {
        // The usual key for an unnamed object is its layer, which would select its neighbours too.
        Some(object) if name.is_none() && !object.id.is_empty() && layer.pieces.len() > 1 => {
            format!("object:{}", object.id)
        }
        _ => key_for_decision(map, layer, decision),
    };
    Doubt {
        area: Some(area),
        // Any object with no role might be the start.
        possible_starts: if is_object { vec![area.feet()] } else { Vec::new() },
        may_move: decision.reason == RoleReason::MovingWithoutPath,
        subject: subject.into(),
        advice: DoubtAdvice::GiveRole { key }.into(),
    }
}

/// The box, in cells, of an object or of a row of tiles that was left out.
struct LeftOutBox {
    /// The index in its layer of the object, or of the row's first tile.
    piece_index: usize,
    min: DVec2,
    max: DVec2,
}

/// Returns the boxes of the tiles and objects of `layer` that were left out of the level by a guess that may be wrong.
///
/// `decisions` and `in_doubt` have an entry for each piece of the layer, and `in_doubt` marks the uncertain guesses.
/// Tiles that are side by side share a box. It stops once it has more than `MAX_DOUBTS` boxes, since no more are
/// reported.
fn left_out_boxes(layer: &MapLayer, decisions: &[RoleDecision], in_doubt: &[bool]) -> Vec<LeftOutBox> {
    // Ground that is in doubt is not left out, and has one doubt for its whole layer.
    let is_wanted = |index: usize| in_doubt[index] && decisions[index].reason != RoleReason::MostLikeGround;
    let mut boxes: Vec<LeftOutBox> = Vec::new();
    if !(0..decisions.len()).any(is_wanted) {
        return boxes;
    }
    for (piece_index, piece) in layer.pieces.iter().enumerate() {
        if let Some(object) = &piece.object
            && is_wanted(piece_index)
            && boxes.len() <= MAX_DOUBTS
        {
            let (min, max) = object.bounds();
            boxes.push(LeftOutBox { piece_index, min, max });
        }
    }
    for (piece_index, min, max) in layer.filled_cells().filter(|&(index, ..)| is_wanted(index)) {
        // If the previous box's bottom right corner is this cell's bottom left, the cell extends that box.
        let bottom_left = min.with_y(max.y);
        match boxes.last_mut() {
            Some(previous) if previous.max == bottom_left => previous.max = max,
            _ => boxes.push(LeftOutBox { piece_index, min, max }),
        }
        if boxes.len() > MAX_DOUBTS {
            break;
        }
    }
    boxes
}

/// Returns a record that the player's start had to be guessed, or `None` if the map marks exactly one start.
///
/// `check` gives no verdict that depends on the guess. `marked_starts` holds the position of the player's feet at each
/// start that is marked.
pub fn doubt_about_start(marked_starts: &[IVec2]) -> Option<Doubt> {
    let (subject, advice) = match marked_starts.len() {
        0 => (DoubtSubject::NoStart, DoubtAdvice::MarkStart),
        1 => return None,
        _ => (DoubtSubject::SeveralStarts, DoubtAdvice::ChooseStart),
    };
    Some(Doubt {
        area: None,
        possible_starts: marked_starts.into(),
        may_move: false,
        subject: subject.into(),
        advice: advice.into(),
    })
}
