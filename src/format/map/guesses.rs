//! A map's guesses as the lines of a legend, for the user to correct.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{EditorMap, MapLayer};
use super::roles::decision::{RoleDecision, RoleDecisions, RoleReason, key_for, why};
use super::roles::selectors::selectors;
use super::{wording::quoted, words::contains_word};
use crate::format::legend::{Legend, Selector};
use crate::format::suggestions::LegendSuggestion;
use crate::rules::Kinds;

/// A key for each guess. Together with `legend`, they read the map just as it is read without them.
pub fn suggest_legend_lines(
    map: &EditorMap,
    decided: &RoleDecisions,
    legend: &Legend,
    kinds: &Kinds,
) -> Vec<LegendSuggestion> {
    let mut suggestions: Vec<LegendSuggestion> = Vec::new();
    let mut offered = BTreeSet::new();
    let mut active: BTreeMap<Selector, usize> = BTreeMap::new();
    let followed = |decision: &&RoleDecision| decision.reason != RoleReason::UsedAsPath;
    for (layer, decisions) in map.layers.iter().zip(decided) {
        for decision in decisions.iter().filter(followed).filter(|it| !matches!(it.reason, RoleReason::LegendKey(_))) {
            let key = key_for(map, layer, decision);
            let Some(selector) = Selector::parse(&key).filter(|it| !legend.contains_key(it)) else { continue };
            if offered.insert(selector.clone()) {
                let (role, is_active) = (decision.role.name(), is_safe(&selector, decision));
                let mut comment =
                    format!("{} {}", if role == "empty" { "left out:" } else { "by" }, why(decision.reason, layer));
                comment.extend(other_terrain(layer, decision, kinds).map(|kind| format!("; or \"{kind}\"")));
                active.extend(is_active.then_some((selector, suggestions.len())));
                suggestions.push(LegendSuggestion { key, role, comment, is_active });
            }
        }
    }

    // A key beats every guess, so one that would also take hold of something else is only offered as a comment.
    let mut count = usize::MAX;
    while std::mem::replace(&mut count, active.len()) != active.len() {
        for (layer, decisions) in map.layers.iter().zip(decided) {
            for decision in decisions.iter().filter(followed) {
                for selector in selectors(decision.piece).take_while(|it| !legend.contains_key(it)) {
                    let Some(suggestion) = active.get(&selector).map(|&index| &mut suggestions[index]) else {
                        continue;
                    };
                    if suggestion.role == decision.role.name() && !matches!(decision.reason, RoleReason::LegendKey(_)) {
                        break;
                    }
                    suggestion.is_active = false;
                    suggestion.comment = format!("would also change part of layer {}", quoted(layer.name()));
                    active.remove(&selector);
                }
            }
        }
    }
    suggestions
}

/// A kind of terrain that the piece or its layer is named after, though it wasn't taken for one.
fn other_terrain(layer: &MapLayer, decision: &RoleDecision, kinds: &Kinds) -> Option<&'static str> {
    let names = [&decision.piece.class, &decision.piece.name, layer.name()];
    let mut terrain = kinds.placeable().filter(|kind| kind.tile().is_some()).map(|kind| kind.name());
    terrain.find(|kind| names.iter().any(|name| contains_word(name, kind))).filter(|&kind| kind != decision.role.name())
}

/// Whether a key can't hide what is drawn later. One for a whole layer, a tile's number or a property would overrule
/// the class of a later wall or spike, and one that leaves things out would do so with no note.
fn is_safe(selector: &Selector, decision: &RoleDecision) -> bool {
    let goes_by_its_own_word = matches!(
        (selector, decision.reason),
        (Selector::Class(_), RoleReason::Class | RoleReason::KindName) | (Selector::Name(_), RoleReason::Name)
    );
    goes_by_its_own_word && decision.lack.is_none() && !["empty", "decor"].contains(&decision.role.name())
}
