//! Settles which of a map's pieces are the ground.
//!
//! A legend line changes only what it selects, so the rest is guessed as if the line weren't there. The exception is a
//! legend that names the map's main ground: that is a correction of the guess, and takes its place.

use super::decision::{NOTHING, RoleDecision, RoleDecisions, RoleReason};
use super::evidence::{self, filled, footprint};
use super::rivals;
use crate::format::legend::{Role, Selector};
use crate::format::map::model::{EditorMap, MapLayer, Piece};
use crate::rules::{Kinds, Tile};

/// `guess` says what a piece of a layer would be taken for with no legend.
pub fn settle<'a>(
    map: &'a EditorMap,
    mut decided: RoleDecisions<'a>,
    kinds: &Kinds,
    mut guess: impl FnMut(usize, &'a Piece) -> RoleDecision<'a>,
) -> RoleDecisions<'a> {
    if !decided.iter().flatten().any(|decision| is_named_ground(decision, kinds)) {
        weigh_guesses(map, &mut decided, kinds, evidence::find_ground);
        return decided;
    }

    let mut beside_the_guess = decided.clone();
    for (layer, decisions) in beside_the_guess.iter_mut().enumerate() {
        for decision in decisions.iter_mut().filter(|decision| is_named_ground(decision, kinds)) {
            let guessed = guess(layer, decision.piece);
            let is_terrain = guessed.tile(kinds).is_some();
            *decision = if is_terrain { guessed } else { RoleDecision::new(decision.piece, NOTHING, decision.reason) };
        }
    }
    weigh_guesses(map, &mut beside_the_guess, kinds, evidence::find_ground);
    for (guessed, named) in beside_the_guess.iter_mut().flatten().zip(decided.iter().flatten()) {
        if is_named_ground(named, kinds) {
            *guessed = named.clone();
        }
    }

    // Planks or ice that are picked out of a layer are an addition to the ground, however many they are.
    let may_be_main_ground = |decision: &RoleDecision| {
        let is_whole_layer = matches!(decision.reason, RoleReason::LegendKey(Selector::Layer(_)));
        is_named_ground(decision, kinds) && (is_whole_layer || matches!(decision.role, Role::Tile(Tile::Solid)))
    };
    if !decided.iter().flatten().any(may_be_main_ground) {
        return beside_the_guess;
    }
    let names_tiles =
        decided.iter().flatten().any(|decision| is_named_ground(decision, kinds) && selects_tiles(decision));
    weigh_guesses(map, &mut decided, kinds, if names_tiles { leave_unknown_tiles } else { evidence::find_ground });
    if is_main_ground(map, &decided, &beside_the_guess, kinds) { decided } else { beside_the_guess }
}

fn is_named_ground(decision: &RoleDecision, kinds: &Kinds) -> bool {
    matches!(decision.reason, RoleReason::LegendKey(_)) && decision.is_ground(kinds)
}

/// Whether its key is for a layer, a tile or an IntGrid value.
fn selects_tiles(decision: &RoleDecision) -> bool {
    use Selector::{IntGrid, IntGridInLayer, Layer, Tile, TileInTileset};
    matches!(
        decision.reason,
        RoleReason::LegendKey(Layer(_) | Tile(_) | TileInTileset(..) | IntGrid(_) | IntGridInLayer(..))
    )
}

fn weigh_guesses(
    map: &EditorMap,
    decided: &mut RoleDecisions,
    kinds: &Kinds,
    settle_unknown: fn(&EditorMap, &mut RoleDecisions, &Kinds),
) {
    rivals::leave_unflagged_tiles(decided);
    rivals::leave_other_int_grids(decided);
    settle_unknown(map, decided, kinds);
    rivals::settle_platforms(decided);
}

fn leave_unknown_tiles(_: &EditorMap, decided: &mut RoleDecisions, _: &Kinds) {
    for decision in decided.iter_mut().flatten() {
        if decision.reason == RoleReason::Unknown && decision.piece.object.is_none() {
            decision.leave_out(RoleReason::LegendNamesOtherGround);
        }
    }
}

/// Whether the ground that the legend names makes the rest of the `guessed` ground needless: there is plenty of it, and
/// neither the start nor a goal depends on the guess.
fn is_main_ground(map: &EditorMap, named: &RoleDecisions, guessed: &RoleDecisions, kinds: &Kinds) -> bool {
    let cells = |decided: &RoleDecisions, chosen: &dyn Fn(&RoleDecision) -> bool| {
        footprint(map, map.layers.iter().zip(decided), |_: &MapLayer, decision| chosen(decision))
    };
    let ground = cells(named, &|decision| decision.is_ground(kinds));
    let with_the_guess = cells(guessed, &|decision| decision.is_ground(kinds));
    let by_legend = filled(&cells(named, &|decision| is_named_ground(decision, kinds)));
    let is_plenty = by_legend >= ground.size().x as usize || by_legend * 2 >= filled(&with_the_guess);

    let witnesses = evidence::witnesses(map, named);
    let depends_on_the_guess = witnesses.iter().filter(|it| it.is_start || it.is_goal).any(|it| {
        let loses_its_footing = it.stands_on(&with_the_guess) && !it.stands_on(&ground);
        loses_its_footing || it.is_start && it.is_above(&with_the_guess) && !it.is_above(&ground)
    });
    is_plenty && !depends_on_the_guess
}
