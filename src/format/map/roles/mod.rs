//! What each piece of a map is: by a legend's key, or else `by_words`. `rivals` and `ground` then weigh the guesses.

pub mod by_words;
pub mod decision;
pub mod evidence;
pub mod fields;
pub mod fitting;
mod ground;
pub mod namesakes;
pub mod parameters;
pub mod rivals;
pub mod selectors;

use std::collections::BTreeMap;

use super::model::{EditorMap, MapLayer, Piece};
use super::words::PLATFORM;
use crate::format::legend::{Legend, Role};
use crate::rules::{Kind, Kinds};
use by_words::{Guesser, named_kind};
use decision::{NOTHING, RoleDecision, RoleDecisions, RoleReason};
use fitting::Fitter;
use selectors::{layer_selectors, selectors, shape_selectors};

pub fn decide_roles<'a>(map: &'a EditorMap, legend: &'a Legend, kinds: &Kinds) -> RoleDecisions<'a> {
    decide_with(map, legend, kinds, true)
}

/// The same, but a class that [other games use too](namesakes) is only a word.
pub fn decide_without_namesakes<'a>(map: &'a EditorMap, legend: &'a Legend, kinds: &Kinds) -> RoleDecisions<'a> {
    decide_with(map, legend, kinds, false)
}

fn decide_with<'a>(map: &'a EditorMap, legend: &'a Legend, kinds: &Kinds, takes_namesakes: bool) -> RoleDecisions<'a> {
    let roles: BTreeMap<&str, Role> = Role::all(kinds).map(|role| (role.name(), role)).collect();
    let (mut fitter, has_plain_door) = (Fitter::new(map, kinds), namesakes::has_plain_door(map, legend));
    let guessers: Vec<Guesser> = map.layers.iter().map(|layer| Guesser::new(layer, &roles, kinds)).collect();
    let guess = |guesser: &Guesser<'a, '_>, piece: &'a Piece, fitter: &mut Fitter| {
        let is_namesake =
            |kind: &Kind| namesakes::is_kind(kind.name()) || (kind.name() == PLATFORM && !parameters::has_path(piece));
        let kind = named_kind(piece, kinds).filter(|kind| takes_namesakes || !is_namesake(kind));
        let is_wanted = |kind: &Kind| kind.name() == "switch" && has_plain_door;
        let lack = kind.and_then(|kind| namesakes::lack(piece, kind, is_wanted(kind), fitter));
        let guess = guesser.guess(piece, kind.filter(|_| lack.is_none()));
        RoleDecision { lack, ..guess }
    };
    let decide_layer = |(layer, guesser): (&'a MapLayer, &Guesser<'a, '_>)| {
        let layer_key = layer_selectors(layer).find_map(|selector| legend.get_key_value(&selector));
        let decide_piece = |piece| match selectors(piece).find_map(|it| legend.get_key_value(&it)).or(layer_key) {
            Some((key, entry)) => {
                let decision = RoleDecision::new(piece, entry.role.clone(), RoleReason::LegendKey(key));
                // A mistake in a legend's own parameters is an error.
                let kind = kinds.get(entry.role.name()).filter(|_| decision.given_by_legend().is_empty());
                match kind.and_then(|kind| namesakes::lack(piece, kind, true, &mut fitter)) {
                    None => decision,
                    lack => RoleDecision { lack, ..RoleDecision::new(piece, NOTHING, RoleReason::MissingParameters) },
                }
            }
            None => guess(guesser, piece, &mut fitter),
        };
        layer.pieces.iter().map(decide_piece).collect()
    };
    let mut decided: RoleDecisions = map.layers.iter().zip(&guessers).map(decide_layer).collect();
    place_each_tile_once(&mut decided, kinds);
    rivals::set_paths_aside(&mut decided, kinds);
    rivals::open_keyless_doors(&mut decided, kinds);
    rivals::leave_others_spawns(&mut decided);
    rivals::keep_surest(&mut decided, "start");
    rivals::keep_surest(&mut decided, "goal");
    let mut decided = ground::settle(map, decided, kinds, |layer, piece| guess(&guessers[layer], piece, &mut fitter));
    rivals::keep_the_lone_start(map, &mut decided);
    decided
}

/// A tile that is a thing as a whole is placed once, however many pieces its collision shapes make of it.
fn place_each_tile_once(decided: &mut RoleDecisions, kinds: &Kinds) {
    for decision in decided.iter_mut().flatten().filter(|it| it.piece.is_extra_shape && it.tile(kinds).is_none()) {
        let is_by_its_shape = match decision.reason {
            RoleReason::LegendKey(key) => shape_selectors(decision.piece).any(|selector| selector == *key),
            reason => reason == RoleReason::ShapeLabel,
        };
        if !is_by_its_shape {
            decision.leave_out(RoleReason::ExtraShapeOfThing);
        }
    }
}
