//! Finds the objects of a map that only show where another object goes.

use std::collections::BTreeSet;

use super::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::legend::Role;
use crate::format::map::model::{OutlineForm, Property, PropertyValue};
use crate::format::map::words::{PORTAL, is_route_parameter};
use crate::rules::Kinds;

/// Leaves out the objects that only show where something goes, so that they don't become ground in a layer of ground.
///
/// Those are the lines and marks that a thing's `to` or `path` refers to, and the unnamed points that any property
/// refers to.
pub fn leave_out_paths(decided: &mut RoleDecisions, kinds: &Kinds) {
    let mut path_ids = BTreeSet::new();
    let mut portal_exit_ids = BTreeSet::new();
    let mut referenced_ids = BTreeSet::new();
    for decision in decided.iter().flatten() {
        referenced_ids.extend(references_in(&decision.piece.properties));
        let ids = if decision.role.name() == PORTAL { &mut portal_exit_ids } else { &mut path_ids };
        ids.extend(route_references(decision, kinds));
    }
    for decision in decided.iter_mut().flatten() {
        let Some(object) = &decision.piece.object else { continue };
        // A box that is itself a thing stays one, as does any thing that a portal leads to.
        let is_terrain = matches!(decision.role, Role::Tile(_));
        let is_unnamed_point =
            object.is_point_or_text() && decision.piece.class.is_empty() && decision.piece.name.is_empty();
        let is_destination =
            is_unnamed_point && !decision.is_from_legend() && referenced_ids.contains(object.id.as_str());
        let is_path = path_ids.contains(object.id.as_str()) && (is_terrain || object.form != OutlineForm::Box);
        let is_portal_exit = portal_exit_ids.contains(object.id.as_str()) && is_terrain;
        if is_path || is_portal_exit || is_destination {
            decision.leave_out(RoleReason::UsedAsPath);
        }
    }
}

/// Returns the ids of the map objects that mark where a thing goes, such as the line that a moving platform follows.
///
/// They are what the `to` or `path` property of the piece in `decision` refers to. There are none unless the piece's
/// kind has such a parameter.
fn route_references<'a>(decision: &RoleDecision<'a>, kinds: &Kinds) -> Vec<&'a str> {
    let Role::Thing { kind, .. } = decision.role else { return Vec::new() };
    let Some(kind) = kinds.get(kind) else { return Vec::new() };
    let names = kind.parameters().iter().filter(|name| is_route_parameter(name));
    references_in(names.filter_map(|name| decision.piece.property(name)))
}

/// Returns the ids of the objects that `properties` refer to.
fn references_in<'a>(properties: impl IntoIterator<Item = &'a Property>) -> Vec<&'a str> {
    let mut ids = Vec::new();
    for value in properties.into_iter().flat_map(|property| &property.values) {
        if let PropertyValue::Reference(id) = value {
            ids.push(id.as_str());
        }
    }
    ids
}
