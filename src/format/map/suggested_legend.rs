//! Turns the guesses about a map into lines of a legend, which the designer can then correct.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{EditorMap, MapLayer};
use super::roles::decision::{RoleDecision, RoleDecisions, RoleExplanation, RoleReason};
use super::roles::selectors::{key_for_decision, piece_selectors};
use super::words::{DECOR, EMPTY, contains_word};
use crate::format::edits::LegendSuggestion;
use crate::format::legend::{Legend, Selector};
use crate::rules::{Detail, Kinds};

/// The comment beside a suggested line of a legend.
#[derive(Debug)]
pub enum SuggestionComment {
    /// The line repeats a guess.
    Guess {
        is_left_out: bool,
        explanation: RoleExplanation,
        /// A kind of terrain that the piece is named after, and that the designer may have meant.
        alternative: Option<&'static str>,
    },
    /// The line is switched off, because its key also selects pieces in `layer` that have another role.
    WouldChangeOtherPieces { layer: String },
}

impl Detail for SuggestionComment {}

/// Returns a legend line, such as `"class:Gem" = "coin"`, for each guess about what the tiles and objects of `map` are.
///
/// The designer can then correct the lines. Keys that `legend` already has are skipped. Adding the lines to `legend`
/// doesn't change how the map is read: any line that could is switched off, by being marked as not active.
pub fn suggest_legend_lines(
    map: &EditorMap,
    decided: &RoleDecisions,
    legend: &Legend,
    kinds: &Kinds,
) -> Vec<LegendSuggestion> {
    let mut suggestions = Vec::new();
    let mut suggested = BTreeSet::new();
    let mut active_lines = BTreeMap::new();
    for (layer, decisions) in map.layers.iter().zip(decided) {
        for decision in decisions {
            if decision.is_from_legend() || decision.reason == RoleReason::UsedAsPath {
                continue;
            }
            let key = key_for_decision(map, layer, decision);
            let Some(selector) = Selector::parse(&key) else { continue };
            if legend.contains_key(&selector) || !suggested.insert(selector.clone()) {
                continue;
            }
            let is_active = is_safe_to_activate(&selector, decision);
            if is_active {
                active_lines.insert(selector, suggestions.len());
            }
            let comment = SuggestionComment::Guess {
                is_left_out: decision.is_left_out(),
                explanation: decision.explain(layer),
                alternative: terrain_kind_in_names(layer, decision, kinds),
            };
            suggestions.push(LegendSuggestion { key, role: decision.role.name(), comment: comment.into(), is_active });
        }
    }
    // Switching one line off can expose its pieces to a weaker line, so this repeats until nothing changes.
    while switch_off_overreaching_lines(map, decided, legend, &mut active_lines, &mut suggestions) {}
    suggestions
}

/// Switches off each suggested legend line that would change the role of some tile or object. Returns whether it
/// switched any off.
///
/// A line is meant only to repeat one guess, but its key may also select pieces that were `decided` differently.
/// `active_lines` maps the key of each line that is still on to the line's index in `suggestions`.
fn switch_off_overreaching_lines(
    map: &EditorMap,
    decided: &RoleDecisions,
    legend: &Legend,
    active_lines: &mut BTreeMap<Selector, usize>,
    suggestions: &mut [LegendSuggestion],
) -> bool {
    let count_before = active_lines.len();
    for (layer, decisions) in map.layers.iter().zip(decided) {
        for decision in decisions.iter().filter(|decision| decision.reason != RoleReason::UsedAsPath) {
            // Only a key that is stronger than the legend's own can take over the piece.
            for selector in piece_selectors(decision.piece).take_while(|selector| !legend.contains_key(selector)) {
                let Some(&index) = active_lines.get(&selector) else { continue };
                let suggestion = &mut suggestions[index];
                // The strongest active line agrees with the guess, so weaker lines can't affect this piece.
                if suggestion.role == decision.role.name() && !decision.is_from_legend() {
                    break;
                }
                suggestion.is_active = false;
                suggestion.comment = SuggestionComment::WouldChangeOtherPieces { layer: layer.name().into() }.into();
                active_lines.remove(&selector);
            }
        }
    }
    active_lines.len() != count_before
}

/// Returns a kind of terrain, such as water, that a piece or its layer is named after but that the piece didn't become.
///
/// It is offered beside a suggested legend line, as what the designer may have meant.
fn terrain_kind_in_names(layer: &MapLayer, decision: &RoleDecision, kinds: &Kinds) -> Option<&'static str> {
    let names = [&decision.piece.class, &decision.piece.name, layer.name()];
    let mut terrain_kinds = kinds.placeable().filter(|kind| kind.tile().is_some()).map(|kind| kind.name());
    let named_kind = terrain_kinds.find(|kind| names.iter().any(|name| contains_word(name, kind)))?;
    (named_kind != decision.role.name()).then_some(named_kind)
}

/// Returns whether a suggested legend line can take effect without overruling what the designer adds to the map later.
///
/// The line has the key `selector`, and repeats the guess `decision`. It is safe only if its key is the very class or
/// name that was guessed from. A key for a layer, a tile or a property would overrule the class of a wall or a spike
/// that is added later. A line that makes pieces empty or decor isn't safe either, since they would silently drop out
/// of play.
fn is_safe_to_activate(selector: &Selector, decision: &RoleDecision) -> bool {
    let selects_what_was_guessed_from = matches!(
        (selector, &decision.reason),
        (Selector::Class(_), RoleReason::Class | RoleReason::KindName) | (Selector::Name(_), RoleReason::Name)
    );
    selects_what_was_guessed_from && decision.mismatch.is_none() && ![EMPTY, DECOR].contains(&decision.role.name())
}
