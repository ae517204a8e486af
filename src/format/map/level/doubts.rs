//! Finds the guesses about a map that could change whether its level can be won.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};

use super::areas::area_inside_map;
use crate::format::legend::Selector;
use crate::format::map::model::{EditorMap, MapLayer};
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::map::roles::pictures::{UnknownTiles, classify_unknown_tiles};
use crate::format::map::roles::selectors::{key_for_decision, layer_selectors, piece_selectors, tile_key_id};
use crate::format::map::words::{GOAL, START, is_breakable_name};
use crate::format::settings::LevelSettings;
use crate::rules::{Area, Detail, Doubt, Kinds, LevelSpec, TILE};

/// After this many doubts about pieces, the rest are merged into one doubt that covers the whole map.
const MAX_DOUBTS: usize = 1_000;
/// How far the marker or the picture of a start or a goal may reach beyond it.
const MARKER_MARGIN: IVec2 = IVec2::splat(3 * TILE);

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
    /// Say whether the piece that this legend key selects can be broken.
    ConfirmBreakable {
        key: String,
    },
    ChooseStart,
}

impl Detail for DoubtAdvice {}

/// Returns, for each layer of `map`, whether each of its pieces (its objects and its different tiles) is in doubt.
///
/// A piece is in doubt if the guess at what it is may be wrong in a way that changes whether the level can be won. For
/// example, an unrecognised object that was left out might be a teleporter.
pub fn pieces_in_doubt(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Vec<Vec<bool>> {
    let mut in_doubt = Vec::new();
    for ((layer, decisions), tiles) in map.layers.iter().zip(decided).zip(classify_unknown_tiles(map, decided, kinds)) {
        let is_doubtful = |decision: &RoleDecision| {
            is_in_doubt(decision, tiles == UnknownTiles::MayBeTerrain)
                || (decision.is_ground(kinds) && may_break(decision, layer))
        };
        in_doubt.push(decisions.iter().map(is_doubtful).collect());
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
            RoleReason::Floating => true,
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

/// Returns whether the names of a piece in `layer` say that it can be broken, and the legend doesn't say what it is.
fn may_break(decision: &RoleDecision, layer: &MapLayer) -> bool {
    let piece = decision.piece;
    let true_properties = piece.properties.iter().filter(|property| property.is_true());
    let mut names = [&piece.class, &piece.name, layer.name()]
        .into_iter()
        .chain(true_properties.map(|property| property.name.as_str()));
    !decision.is_from_legend() && names.any(is_breakable_name)
}

/// Drops the doubts about pieces that are no more than the picture or the marker of the goal, or the marker of a start that
/// the `settings` give.
pub fn drop_doubts_at_start_and_goal(spec: &mut LevelSpec, settings: &LevelSettings) {
    let goals: Vec<Area> = spec.things.iter().filter(|thing| thing.kind == GOAL).map(|goal| goal.area).collect();
    let start = spec.start.filter(|_| settings.has_start()).map(Area::of_cell);
    spec.doubts.retain(|doubt| {
        let Some(area) = doubt.area else { return true };
        let is_at = |place: &Area| place.grown(MARKER_MARGIN).contains(area) && place.grown(IVec2::ONE).overlaps(area);
        let is_marker =
            doubt.is_object && (start.iter().any(is_at) || (settings.has_goal() && goals.iter().any(is_at)));
        !is_marker && (doubt.is_object || !goals.iter().any(is_at))
    });
}

/// Returns the doubts about the tiles and objects of `map`. A doubt records a guess that could change whether the level
/// can be won.
pub fn doubts_about_pieces(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    let in_doubt = pieces_in_doubt(map, decided, kinds);
    let mut settled = None;
    for (index, layer) in map.layers.iter().enumerate() {
        for left_out in left_out_boxes(layer, &in_doubt[index]) {
            let Some(area) = area_inside_map(&map.terrain, left_out.min, left_out.max) else { continue };
            let decision = &decided[index][left_out.piece_index];
            let settled = settled.get_or_insert_with(|| selectors_of_settled_pieces(map, &in_doubt));
            let doubt = doubt_about_left_out_piece(layer, decision, area, key_for_doubt(map, layer, decision, settled));
            // There are too many to list, so one last doubt that covers the whole map stands for the rest.
            if doubts.len() == MAX_DOUBTS {
                doubts.push(Doubt { area: Some(map.terrain.bounds()), ..doubt });
                return doubts;
            }
            doubts.push(doubt);
        }
    }
    doubts
}

/// Returns every legend key that selects a piece which isn't `in_doubt`.
fn selectors_of_settled_pieces(map: &EditorMap, in_doubt: &[Vec<bool>]) -> BTreeSet<Selector> {
    let mut selectors = BTreeSet::new();
    for (layer, in_doubt) in map.layers.iter().zip(in_doubt) {
        if in_doubt.contains(&false) {
            selectors.extend(layer_selectors(layer));
        }
        let settled = layer.pieces.iter().zip(in_doubt).filter(|&(_, &is_in_doubt)| !is_in_doubt);
        selectors.extend(settled.flat_map(|(piece, _)| piece_selectors(piece)));
    }
    selectors
}

/// Returns the broadest legend key for the piece in `decision` that changes none of the `settled` pieces.
fn key_for_doubt(map: &EditorMap, layer: &MapLayer, decision: &RoleDecision, settled: &BTreeSet<Selector>) -> String {
    let piece = decision.piece;
    let usual = key_for_decision(map, layer, decision);
    let is_safe = |key: &String| Selector::parse(key).is_some_and(|selector| !settled.contains(&selector));
    if is_safe(&usual) {
        return usual;
    }
    let narrower = [
        (!piece.name.is_empty()).then(|| format!("name:{}", piece.name)),
        tile_key_id(map, piece).map(|id| format!("tile:{id}")),
        piece.object.as_ref().filter(|object| !object.id.is_empty()).map(|object| format!("object:{}", object.id)),
    ];
    narrower.into_iter().flatten().find(is_safe).unwrap_or(usual)
}

/// Returns a record that a tile or an object was left out of the level by a guess, although it might affect whether the
/// level can be won.
///
/// `decision` is that guess, and `area` is what the piece of `layer` would have covered. The record names the piece,
/// and gives the legend `key` by which the designer can say what it is.
fn doubt_about_left_out_piece(layer: &MapLayer, decision: &RoleDecision, area: Area, key: String) -> Doubt {
    let piece = decision.piece;
    let is_object = piece.object.is_some();
    let cell = area.standing_cell();
    let name = [&piece.class, &piece.name].into_iter().find(|name| !name.is_empty());
    let subject = match name {
        Some(name) => DoubtSubject::NamedPiece { name: name.clone(), cell },
        None => DoubtSubject::UnnamedPiece { is_object, layer: layer.name().into(), cell },
    };
    Doubt {
        area: Some(area),
        possible_starts: Vec::new(),
        key: key.clone(),
        is_object,
        may_move: decision.reason == RoleReason::MovingWithoutPath,
        subject: subject.into(),
        advice: if may_break(decision, layer) {
            DoubtAdvice::ConfirmBreakable { key }
        } else {
            DoubtAdvice::GiveRole { key }
        }
        .into(),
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
/// `in_doubt` has an entry for each piece of the layer, and marks the uncertain guesses.
/// Tiles that are side by side share a box. It stops once it has more than `MAX_DOUBTS` boxes, since no more are
/// reported.
fn left_out_boxes(layer: &MapLayer, in_doubt: &[bool]) -> Vec<LeftOutBox> {
    let is_wanted = |index: usize| in_doubt[index];
    let mut boxes: Vec<LeftOutBox> = Vec::new();
    if !in_doubt.contains(&true) {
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

/// Returns a doubt about the start, if the map marks several. `marked_starts` holds the position of the player's feet at each.
pub fn doubt_about_start(marked_starts: &[IVec2]) -> Option<Doubt> {
    (marked_starts.len() > 1).then(|| Doubt {
        area: None,
        possible_starts: marked_starts.into(),
        key: String::new(),
        is_object: false,
        may_move: false,
        subject: DoubtSubject::SeveralStarts.into(),
        advice: DoubtAdvice::ChooseStart.into(),
    })
}
