//! What in a map could change a verdict, though it has no part in the level.

use super::guesses::key;
use super::model::Map;
use super::notes::quoted;
use super::places::area_within;
use super::roles::{Cast, Casting, Reason};
use crate::format::suggestions::toml_string;
use crate::rules::Doubt;

/// Past this many, the rest are one doubt that is everywhere.
const MOST: usize = 1_000;

/// Whether a piece is one of the doubts below.
pub fn is_doubt(casting: &Casting) -> bool {
    let is_open = [Reason::Unknown, Reason::Moving, Reason::Keyless, Reason::Lacking].contains(&casting.reason);
    match &casting.piece.object {
        Some(object) => is_open && casting.role.name() == "empty" && !object.is_text,
        None => [Reason::Floating, Reason::Likeliest].contains(&casting.reason),
    }
}

/// Each object or entity that has no role, what may or may not be ground, and the start unless it `is_marked`.
pub fn all(map: &Map, cast: &Cast, is_marked: bool) -> Vec<Doubt> {
    let boxes = map.layers.iter().zip(cast).flat_map(|(layer, castings)| {
        let objects = castings.iter().filter(|it| is_doubt(it));
        let objects = objects.filter_map(|it| Some((it, it.piece.object.as_ref()?.bounds())));
        let has_floating = castings.iter().any(|it| it.reason == Reason::Floating);
        let tiles =
            layer.cells().take_while(move |_| has_floating).map(|(piece, min, max)| (&castings[piece], (min, max)));
        objects
            .chain(tiles.filter(|(it, _)| it.reason == Reason::Floating))
            .map(move |(it, bounds)| (layer, it, bounds))
    });
    let inside = boxes.filter_map(|(layer, it, (min, max))| Some((layer, it, area_within(&map.terrain, min, max)?)));
    let doubts = inside.take(MOST + 1).enumerate().map(|(count, (layer, casting, area))| {
        let piece = casting.piece;
        let name = [&piece.class, &piece.name].into_iter().find(|name| !name.is_empty());
        let sort = if piece.object.is_some() { "object" } else { "tile" };
        let what = name.map_or(format!("{sort} of layer {}", quoted(layer.name())), |name| quoted(name));
        // A key for its layer would take its neighbours too.
        let id = piece.object.as_ref().filter(|it| name.is_none() && !it.id.is_empty() && layer.pieces.len() > 1);
        let key = id.map_or_else(|| key(layer, casting), |object| format!("object:{}", object.id));
        Doubt {
            area: Some(if count < MOST { area } else { map.terrain.bounds() }),
            moves: casting.reason == Reason::Moving,
            what: format!("the {what} at {}", area.standing_cell()),
            advice: format!("say what that is in a legend, as in {} = \"empty\"", toml_string(&key)),
        }
    });
    let start = (!is_marked).then(|| Doubt {
        area: None,
        moves: false,
        what: "no start is marked, and it may matter".into(),
        advice: "add an object named Player, or `start = [column, row]` to a legend".into(),
    });
    let guessed = map.layers.iter().zip(cast).filter(|(_, it)| it.iter().any(|it| it.reason == Reason::Likeliest));
    let guessed = guessed.map(|(layer, _)| Doubt {
        area: Some(map.terrain.bounds()),
        moves: true,
        what: format!("what was only guessed of layer {}", quoted(layer.name())),
        advice: format!(
            "if that is the ground, write {} = \"solid\" in a legend",
            toml_string(&format!("layer:{}", layer.name()))
        ),
    });
    guessed.chain(doubts).chain(start).collect()
}
