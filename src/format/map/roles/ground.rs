//! Settles which of a map's pieces are the ground, when the legend and the guesses both have a say.
//!
//! A legend line normally changes only what it selects, so the rest of the map is guessed as if the line weren't there.
//! The exception is a legend that names the map's *main ground*. That corrects the guess, and so replaces it.

use super::decision::{LEFT_OUT, RoleDecision, RoleDecisions, RoleReason};
use super::evidence;
use super::footprint::{count_solid_cells, map_footprint};
use super::{conflicts, pictures};
use crate::format::legend::Selector;
use crate::format::map::model::{EditorMap, Piece};
use crate::rules::Kinds;

/// What to do with the tiles and boxes that still have no role.
#[derive(Clone, Copy)]
enum UnknownPieces {
    /// Look for ground among them, from the layout of the map.
    SearchForGround,
    /// Leave the tiles out, because the legend has said which tiles are the ground.
    LeaveOut,
}

/// Finishes deciding which tiles and objects of `map` are ground: weak guesses are dropped, and missing ground is
/// found.
///
/// Ground that the designer names in the legend is normally added to the guessed ground. But if it is the map's main
/// ground, it replaces the guess. So both outcomes may be worked out, and then compared.
///
/// `guess_without_legend` takes a layer's index and a piece of that layer, and returns the role that it would have with
/// no legend.
pub fn settle_ground<'a>(
    map: &'a EditorMap,
    mut decided: RoleDecisions<'a>,
    kinds: &Kinds,
    guess_without_legend: impl FnMut(usize, &'a Piece) -> RoleDecision<'a>,
) -> RoleDecisions<'a> {
    let legend_ground = || decided.iter().flatten().filter(|decision| decision.is_ground_from_legend(kinds));
    if legend_ground().next().is_none() {
        weigh_ground_guesses(map, &mut decided, kinds, UnknownPieces::SearchForGround);
        return decided;
    }
    let legend_as_addition = add_legend_ground_to_guesses(map, &decided, kinds, guess_without_legend);

    // Planks or ice that the legend picks out of a layer are only an addition, however many of them there are.
    let may_be_main_ground = |decision: &RoleDecision| {
        decision.is_plain_solid() || matches!(decision.reason, RoleReason::LegendKey(Selector::Layer(_)))
    };
    if !legend_ground().any(may_be_main_ground) {
        return legend_as_addition;
    }
    let unknown_pieces = if legend_ground().any(is_selected_as_tiles) {
        UnknownPieces::LeaveOut
    } else {
        UnknownPieces::SearchForGround
    };
    weigh_ground_guesses(map, &mut decided, kinds, unknown_pieces);
    if legend_names_main_ground(map, &decided, &legend_as_addition, kinds) { decided } else { legend_as_addition }
}

/// Returns a copy of `decided` in which the ground is everything that would be guessed with no help from the legend,
/// plus the ground that the legend names.
///
/// That way, a legend line about a few tiles doesn't change the guesses about the rest. `guess_without_legend` takes a
/// layer's index and a piece of that layer, and returns the role that it would have with no legend.
fn add_legend_ground_to_guesses<'a>(
    map: &'a EditorMap,
    decided: &RoleDecisions<'a>,
    kinds: &Kinds,
    mut guess_without_legend: impl FnMut(usize, &'a Piece) -> RoleDecision<'a>,
) -> RoleDecisions<'a> {
    let mut result = decided.clone();
    for (layer_index, decisions) in result.iter_mut().enumerate() {
        for decision in decisions.iter_mut().filter(|decision| decision.is_ground_from_legend(kinds)) {
            let guessed = guess_without_legend(layer_index, decision.piece);
            if guessed.tile(kinds).is_some() {
                *decision = guessed;
            } else {
                // The guess is a thing, which the legend has ruled out. It mustn't count as standing on anything.
                decision.role = LEFT_OUT;
            }
        }
    }
    weigh_ground_guesses(map, &mut result, kinds, UnknownPieces::SearchForGround);
    for (decision, original) in result.iter_mut().flatten().zip(decided.iter().flatten()) {
        if original.is_ground_from_legend(kinds) {
            *decision = original.clone();
        }
    }
    result
}

/// Returns whether `decision` comes from a legend key for a layer, a tile or an IntGrid value.
///
/// A designer who names the ground by such a key has said which tiles it is, so no other tiles need to be guessed.
fn is_selected_as_tiles(decision: &RoleDecision) -> bool {
    use Selector::{IntGrid, IntGridInLayer, Layer, Tile, TileInTileset};
    matches!(
        decision.reason,
        RoleReason::LegendKey(Layer(_) | Tile(_) | TileInTileset(..) | IntGrid(_) | IntGridInLayer(..))
    )
}

/// Corrects the guesses in `decided` about what is ground, by comparing them across the whole of `map`.
///
/// Pictures of the ground are set aside first. Then `unknown_pieces` says whether to look for more ground among the unrecognised
/// tiles and boxes. Last, whatever is called `platform` becomes one-way if there is other solid ground.
fn weigh_ground_guesses(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds, unknown_pieces: UnknownPieces) {
    pictures::prefer_collision_shapes(map, decided, kinds);
    match unknown_pieces {
        UnknownPieces::SearchForGround => evidence::find_unnamed_ground(map, decided, kinds),
        UnknownPieces::LeaveOut => {
            for decision in decided.iter_mut().flatten() {
                if decision.reason == RoleReason::Unknown && decision.piece.object.is_none() {
                    decision.leave_out(RoleReason::LegendNamesOtherGround);
                }
            }
        }
    }
    conflicts::make_platforms_one_way(decided);
}

/// Returns whether the ground that the legend names is the map's main ground, so that no more needs to be guessed.
///
/// It is if there is plenty of it, and neither the start nor a goal needs the guessed ground. The two arguments are the
/// map's decisions `without_guessed_ground` and `with_guessed_ground`.
fn legend_names_main_ground(
    map: &EditorMap,
    without_guessed_ground: &RoleDecisions,
    with_guessed_ground: &RoleDecisions,
    kinds: &Kinds,
) -> bool {
    let ground_without = map_footprint(map, without_guessed_ground, |_, decision| decision.is_ground(kinds));
    let ground_with = map_footprint(map, with_guessed_ground, |_, decision| decision.is_ground(kinds));
    let legend_ground = map_footprint(map, without_guessed_ground, |_, decision| decision.is_ground_from_legend(kinds));

    let legend_cells = count_solid_cells(&legend_ground);
    let map_width = map.terrain.size().x as usize;
    let is_plenty = legend_cells >= map_width || legend_cells * 2 >= count_solid_cells(&ground_with);

    let needs_guessed_ground = evidence::find_standing_things(map, without_guessed_ground).iter().any(|thing| {
        let loses_ground = thing.stands_on(&ground_with) && !thing.stands_on(&ground_without);
        let falls_out = thing.is_above(&ground_with) && !thing.is_above(&ground_without);
        (thing.is_start && (loses_ground || falls_out)) || (thing.is_goal && loses_ground)
    });
    is_plenty && !needs_guessed_ground
}
