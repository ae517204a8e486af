//! What in a map could change a verdict, though it has no part in the level.

use std::iter::repeat;

use glam::{DVec2, IVec2};

use super::places::area_within;
use crate::format::map::model::{EditorMap, MapLayer};
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleReason, key_for};
use crate::format::map::roles::evidence::fills_the_sky;
use crate::format::map::wording::quoted;
use crate::format::toml_tree::quote_string;
use crate::rules::{Doubt, Kinds};

/// Past this many, the rest are one doubt that is everywhere.
const MOST: usize = 1_000;

/// For each layer, whether each of its pieces is in doubt.
pub fn in_doubt(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Vec<Vec<bool>> {
    let of_layer = |(layer, decisions): (&MapLayer, &Vec<RoleDecision>)| {
        // One tile with no role among others that have one is scenery, and so is a layer that fills the sky.
        // Ground that a legend picks out of a layer says nothing of the rest.
        let is_named_ground = |it: &RoleDecision| matches!(it.reason, RoleReason::LegendKey(_)) && it.is_ground(kinds);
        let may_be_terrain = !fills_the_sky(layer.piece_count(), map)
            && decisions.iter().all(|it| it.reason == RoleReason::Unknown || is_named_ground(it));
        let is_doubt = |it: &RoleDecision| match (&it.piece.object, it.reason) {
            (
                Some(object),
                RoleReason::Unknown
                | RoleReason::MovingWithoutPath
                | RoleReason::DoorWithoutKey
                | RoleReason::MissingParameters
                | RoleReason::Outranked("start"),
            ) => it.role.name() == "empty" && !object.is_text,
            (None, RoleReason::Unknown) => may_be_terrain,
            (None, RoleReason::Floating | RoleReason::MostLikeGround) => true,
            _ => false,
        };
        decisions.iter().map(is_doubt).collect()
    };
    map.layers.iter().zip(decided).map(of_layer).collect()
}

/// All that has no role, and what may or may not be ground.
pub fn of_things(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Vec<Doubt> {
    let doubted = in_doubt(map, decided, kinds);
    let layers = map.layers.iter().zip(decided).zip(&doubted);
    let boxes = layers.flat_map(|((layer, all), doubted)| repeat(layer).zip(boxes(layer, all, doubted)));
    let inside = boxes.filter_map(|(layer, (it, min, max))| Some((layer, it, area_within(&map.terrain, min, max)?)));
    let doubts = inside.take(MOST + 1).enumerate().map(|(count, (layer, decision, area))| {
        let piece = decision.piece;
        let name = [&piece.class, &piece.name].into_iter().find(|name| !name.is_empty());
        let sort = if piece.object.is_some() { "object" } else { "tile" };
        let what = name.map_or(format!("{sort} of layer {}", quoted(layer.name())), |name| quoted(name));
        // A key for its layer would take its neighbours too.
        let id = piece.object.as_ref().filter(|it| name.is_none() && !it.id.is_empty() && layer.pieces.len() > 1);
        let key = id.map_or_else(|| key_for(map, layer, decision), |object| format!("object:{}", object.id));
        Doubt {
            area: Some(if count < MOST { area } else { map.terrain.bounds() }),
            possible_starts: Vec::from_iter(piece.object.as_ref().map(|_| area.feet())),
            may_move: decision.reason == RoleReason::MovingWithoutPath,
            subject: format!("the {what} at {}", area.standing_cell()).into(),
            advice: format!("say what that is in a legend, as in {} = \"empty\"", quote_string(&key)).into(),
        }
    });
    let guessed =
        map.layers.iter().zip(decided).filter(|(_, it)| it.iter().any(|it| it.reason == RoleReason::MostLikeGround));
    let guessed = guessed.map(|(layer, _)| Doubt {
        area: Some(map.terrain.bounds()),
        possible_starts: Vec::new(),
        may_move: true,
        subject: format!("what was only guessed of layer {}", quoted(layer.name())).into(),
        advice: format!(
            "if that is the ground, write {} = \"solid\" in a legend",
            quote_string(&format!("layer:{}", layer.name()))
        )
        .into(),
    });
    guessed.chain(doubts).collect()
}

/// The top left and bottom right of each object of a layer that is left out in doubt, and of each row of such tiles.
fn boxes<'a, 'c>(
    layer: &MapLayer,
    decisions: &'a [RoleDecision<'c>],
    doubted: &[bool],
) -> Vec<(&'a RoleDecision<'c>, DVec2, DVec2)> {
    let is_open = |piece: usize| doubted[piece] && decisions[piece].reason != RoleReason::MostLikeGround;
    let objects = decisions.iter().enumerate().filter(|&(piece, _)| is_open(piece));
    let objects =
        objects.filter_map(|(_, it)| it.piece.object.as_ref().map(|object| (it, object.bounds().0, object.bounds().1)));
    let mut boxes: Vec<_> = objects.take(MOST + 1).collect();
    let cells = (0..doubted.len()).any(is_open).then(|| layer.filled_cells()).into_iter().flatten();
    for (piece, min, max) in cells.filter(|&(piece, ..)| is_open(piece)) {
        match boxes.last_mut() {
            Some((.., end)) if *end == min.with_y(max.y) => *end = max,
            _ => boxes.push((&decisions[piece], min, max)),
        }
        if boxes.len() > MOST {
            break;
        }
    }
    boxes
}

/// That of a start that nothing marks, or of several with no reason to prefer one. `marked` holds the feet of each.
pub fn of_start(marked: &[IVec2]) -> Option<Doubt> {
    let (what, advice) = match marked.len() {
        0 => (
            "no start is marked, and it may matter",
            "add an object named Player, or `start = [column, row]` to a legend",
        ),
        1 => return None,
        _ => ("several starts are marked, and it may matter which is his", "add `start = [column, row]` to a legend"),
    };
    Some(Doubt {
        area: None,
        possible_starts: marked.into(),
        may_move: false,
        subject: what.into(),
        advice: advice.into(),
    })
}
