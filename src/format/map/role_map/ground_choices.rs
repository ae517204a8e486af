//! The answers that the editor offers when it asks which layer is the ground.

use std::collections::BTreeSet;

use super::PieceId;
use crate::format::edits::LegendEdit;
use crate::format::map::model::EditorMap;
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::map::roles::evidence::{likely_ground_layers, sky_tile_of};
use crate::format::map::roles::selectors::{key_for_decision, tile_key_id};
use crate::format::map::words::{DECOR, SOLID};

const MAX_CHOICES: usize = 8;

/// Some layers that may be the ground.
pub(crate) struct GroundChoice {
    pub layers: Vec<String>,
    /// The pieces that would be solid.
    pub pieces: BTreeSet<PieceId>,
    /// The changes to a legend that make them so.
    pub edits: Vec<LegendEdit>,
}

/// Lists the choices for `map`. The first is all the layers that have been guessed from the layout, if there are any.
pub fn list(map: &EditorMap, decided: &RoleDecisions) -> Vec<GroundChoice> {
    let is_guessed = |&index: &usize| {
        let reasons = [RoleReason::ThingsStandOnIt, RoleReason::MostLikeGround];
        decided[index].iter().any(|decision| reasons.contains(&decision.reason))
    };
    let layers = likely_ground_layers(map, decided);
    let guessed: Vec<usize> = layers.iter().copied().filter(is_guessed).collect();
    let mut groups: Vec<Vec<usize>> = layers.iter().map(|&index| vec![index]).collect();
    groups.retain(|group| *group != guessed);
    if !guessed.is_empty() {
        groups.insert(0, guessed.clone());
    }

    let mut choices = Vec::new();
    for group in groups.into_iter().take(MAX_CHOICES) {
        let mut choice = GroundChoice { layers: Vec::new(), pieces: BTreeSet::new(), edits: Vec::new() };
        for &index in &group {
            choice.add_layer(map, index, &decided[index]);
        }
        for &index in guessed.iter().filter(|index| !group.contains(index)) {
            choice.edits.push(LegendEdit::SetRole(format!("layer:{}", map.layers[index].name()), DECOR));
        }
        choices.push(choice);
    }
    choices.retain(|choice| !choice.pieces.is_empty());
    choices
}

impl GroundChoice {
    /// Makes the layer at `index` solid, except for its sky and for the pieces whose own names give them other roles.
    fn add_layer(&mut self, map: &EditorMap, index: usize, decisions: &[RoleDecision]) {
        let layer = &map.layers[index];
        self.layers.push(layer.name().into());
        self.edits.push(LegendEdit::SetRole(format!("layer:{}", layer.name()), SOLID));
        let sky = sky_tile_of(layer, map);
        for (piece, decision) in decisions.iter().enumerate() {
            let has_own_role =
                decision.reason.is_explicit() && !decision.reason.is_by_layer() && !decision.is_plain_solid();
            let tile_key = tile_key_id(map, decision.piece).map(|id| format!("tile:{id}"));
            if let Some(key) = tile_key.filter(|_| sky == Some(piece) || decision.reason == RoleReason::Floating) {
                self.edits.push(LegendEdit::SetRole(key, DECOR));
            } else if !has_own_role {
                self.pieces.insert(PieceId { layer: index, piece });
            } else if !decision.is_from_legend() {
                self.edits.push(LegendEdit::SetRole(key_for_decision(map, layer, decision), decision.role.name()));
            }
        }
    }
}
