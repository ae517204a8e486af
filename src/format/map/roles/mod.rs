//! Decides the role of each piece of a map: ground, a coin, the start, and so on.
//!
//! How it works:
//!
//! 1. Each piece is decided alone: by a key of the legend (`selectors`), or else by the words in its names
//!    (`by_words`). A piece that is only part of another, such as a platform's path, is left out (`paths`).
//! 2. The start and the goal are settled (`conflicts`, `goal`), because they are the best clues to the ground.
//! 3. The ground is settled (`ground`): its picture is set aside (`pictures`), and if the words name too little of it,
//!    more is found from the map's layout (`evidence`).
//!
//! Each guess in steps 2 and 3 is there because real maps need it. "How guesses are weighed" in the manual gives its
//! reason, and how many maps it changes. For anything rarer, the editor asks the designer.

pub mod ambiguous_names;
pub mod by_words;
pub mod conflicts;
pub mod decision;
pub mod evidence;
pub mod fields;
pub mod fitting;
pub mod footprint;
mod goal;
mod ground;
pub mod parameters;
mod paths;
pub mod pictures;
pub mod selectors;

use std::collections::BTreeMap;

use super::model::{EditorMap, Piece};
use super::words::{GOAL, START};
use crate::format::legend::{Legend, Role};
use crate::rules::Kinds;
use ambiguous_names::{AmbiguousKinds, find_mismatch};
use by_words::{LayerGuesser, kind_named_by_class};
use decision::{RoleDecision, RoleDecisions, RoleReason};
use fitting::ParameterFitter;
use selectors::{layer_selectors, piece_selectors, shape_selectors};

/// Decides what each tile and object of `map` is in the level (its role), such as ground, a coin or the start.
///
/// Where the designer's `legend` has a key for it, that decides. The rest are guessed from their names and the layout.
pub fn decide_roles<'a>(map: &'a EditorMap, legend: &Legend, kinds: &Kinds) -> RoleDecisions<'a> {
    decide_roles_with(map, legend, kinds, RoleOptions::default())
}

/// What else affects the roles of a map's pieces, besides its legend.
#[derive(Clone, Copy, Default)]
pub struct RoleOptions {
    /// How to read a class such as `Crate`, which names one of boxhop's kinds but which other games use too.
    pub ambiguous_kinds: AmbiguousKinds,
    /// Whether the settings give a `goal`, so that none need be guessed.
    pub has_goal_setting: bool,
}

/// Decides the role of every piece of `map`.
pub fn decide_roles_with<'a>(
    map: &'a EditorMap,
    legend: &Legend,
    kinds: &Kinds,
    options: RoleOptions,
) -> RoleDecisions<'a> {
    let roles_by_name: BTreeMap<&str, Role> = Role::all(kinds).map(|role| (role.name(), role)).collect();
    let mut decider = PieceDecider {
        legend,
        kinds,
        guessers: map.layers.iter().map(|layer| LayerGuesser::new(layer, &roles_by_name, kinds)).collect(),
        fitter: ParameterFitter::new(map, kinds),
        ambiguous_kinds: options.ambiguous_kinds,
        has_untagged_door: ambiguous_names::has_untagged_door(map, legend),
    };
    let mut decided = decider.decide_each_piece(map);

    leave_out_extra_shapes_of_things(&mut decided, kinds);
    paths::leave_out_paths(&mut decided, kinds);

    conflicts::keep_best_candidates(&mut decided, START);
    conflicts::keep_best_candidates(&mut decided, GOAL);
    if !options.has_goal_setting {
        goal::guess_goal(map, &mut decided, kinds);
    }
    goal::leave_out_doors_without_keys(&mut decided);
    let mut decided = ground::settle_ground(map, decided, kinds, |layer, piece| decider.guess(layer, piece));
    conflicts::choose_one_start_tile(map, &mut decided);
    decided
}

/// Decides the roles of pieces one at a time, without comparing them with each other.
struct PieceDecider<'a> {
    legend: &'a Legend,
    kinds: &'a Kinds,
    /// One for each layer of the map.
    guessers: Vec<LayerGuesser<'a>>,
    fitter: ParameterFitter<'a>,
    ambiguous_kinds: AmbiguousKinds,
    /// Whether a switch with no tag would have a door to open.
    has_untagged_door: bool,
}

impl PieceDecider<'_> {
    /// Decides what each piece of `map`, a tile or an object, is in the game. The legend's entry for the piece itself
    /// comes first, then its entry for the piece's layer, and with neither the role is guessed. A piece that lacks what
    /// its kind needs, such as a portal with no destination, is left out.
    fn decide_each_piece<'m>(&mut self, map: &'m EditorMap) -> RoleDecisions<'m> {
        let legend = self.legend;
        let mut decided = Vec::with_capacity(map.layers.len());
        for (layer_index, layer) in map.layers.iter().enumerate() {
            let entry_for_layer = layer_selectors(layer).find_map(|selector| legend.get_key_value(&selector));
            let mut decisions = Vec::with_capacity(layer.pieces.len());
            for piece in &layer.pieces {
                let entry_for_piece = piece_selectors(piece).find_map(|selector| legend.get_key_value(&selector));
                decisions.push(match entry_for_piece.or(entry_for_layer) {
                    Some((key, entry)) => {
                        let reason = RoleReason::LegendKey(key.clone());
                        self.leave_out_if_kind_does_not_fit(RoleDecision::new(piece, entry.role.clone(), reason))
                    }
                    None => self.guess(layer_index, piece),
                });
            }
            decided.push(decisions);
        }
        decided
    }

    /// Checks a `decision` in which the legend gives an object or a tile a kind. If the piece lacks a parameter that
    /// the kind needs, such as a portal's `to`, the decision is changed to leave it out of the level.
    ///
    /// If the legend gives parameters of its own, the decision stands, so that a mistake in them is reported as an
    /// error.
    fn leave_out_if_kind_does_not_fit<'m>(&mut self, mut decision: RoleDecision<'m>) -> RoleDecision<'m> {
        // The designer asked for this kind, so `true` accepts even a saw with no path or a switch with no tag.
        if let Some(kind) = self.kinds.get(decision.role.name())
            && decision.legend_parameters().is_empty()
            && let Some(mismatch) = find_mismatch(decision.piece, kind, true, &mut self.fitter)
        {
            decision.leave_out(RoleReason::MissingParameters);
            decision.mismatch = Some(mismatch);
        }
        decision
    }

    /// Guesses the role of `piece`, which is in the layer at `layer_index`, as if there were no legend.
    ///
    /// If its class names a kind but it lacks what that kind needs, it is guessed from its words instead.
    fn guess<'m>(&mut self, layer_index: usize, piece: &'m Piece) -> RoleDecision<'m> {
        let mut kind = kind_named_by_class(piece, self.kinds);
        if self.ambiguous_kinds == AmbiguousKinds::AsWords {
            kind = kind.filter(|kind| !ambiguous_names::is_ambiguous_for(piece, kind));
        }
        let mismatch = kind.and_then(|kind| {
            let works_without_parameters = kind.name() == "switch" && self.has_untagged_door;
            find_mismatch(piece, kind, works_without_parameters, &mut self.fitter)
        });
        if mismatch.is_some() {
            kind = None;
        }
        RoleDecision { mismatch, ..self.guessers[layer_index].guess(piece, kind) }
    }
}

/// Makes sure that a tile which is a thing, such as a coin, is placed only once.
///
/// A tile is split into several pieces if its collision shapes differ in class, name or properties, and each piece
/// would become a coin. So all but the first are left out, unless they are terrain, or got their role from their own
/// shapes.
fn leave_out_extra_shapes_of_things(decided: &mut RoleDecisions, kinds: &Kinds) {
    for decision in decided.iter_mut().flatten() {
        if !decision.piece.is_extra_shape || decision.tile(kinds).is_some() {
            continue;
        }
        let is_decided_by_its_label = match &decision.reason {
            RoleReason::LegendKey(key) => shape_selectors(decision.piece).any(|selector| selector == *key),
            reason => *reason == RoleReason::ShapeLabel,
        };
        if !is_decided_by_its_label {
            decision.leave_out(RoleReason::ExtraShapeOfThing);
        }
    }
}
