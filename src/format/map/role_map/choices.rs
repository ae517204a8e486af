//! The choices that the editor offers for a piece: which key to select it by, which role to give it, what else that
//! would change, and how to write it in the legend with the fewest lines.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use super::{PieceId, RoleAssignment, RoleMap};
use crate::engine::Rect;
use crate::format::edits::LegendEdit;
use crate::format::legend::{Legend, LegendEntry, Role, Selector};
use crate::format::map::level::notes::PieceCount;
use crate::format::map::roles;
use crate::format::map::roles::fitting::ParameterFitter;
use crate::format::map::roles::selectors::{
    int_grid_key_id, key_for_shape, layer_selectors, piece_selectors, tile_key_id,
};
use crate::format::map::words::{DECOR, EMPTY};
use crate::rules::Parameters;

/// A legend key by which the designer can give a piece its role.
#[derive(Debug)]
pub struct KeyChoice {
    /// The key, such as `class:Bat`.
    pub key: String,
    /// A few words for a button that say what the key selects.
    pub label: String,
}

/// What a legend key selects, and how many objects or cells that is.
pub struct KeyLabel {
    pub scope: KeyScope,
    pub count: usize,
}

/// The group of pieces that a legend key selects.
pub enum KeyScope {
    OneObject,
    /// The collision shapes that have this label, which is given as their legend key.
    Shapes {
        key: String,
    },
    Class(String),
    Name(String),
    /// The cells with an IntGrid value, which is given as `VALUE` or `LAYER/VALUE`.
    IntGridValue(String),
    /// The cells with a tile, which is given as `ID` or `TILESET/ID`.
    Tile(String),
    Layer(String),
}

/// A change of role that a choice would make to some pieces of one layer. It displays as one short line.
#[derive(Debug)]
pub struct RoleChange {
    /// Whether the pieces aren't among those that the designer chose.
    pub is_side_effect: bool,
    pub(crate) pieces: PieceCount,
    pub(crate) layer: String,
    pub(crate) old_role: &'static str,
    pub(crate) new_role: &'static str,
}

impl RoleMap {
    /// Returns the legend keys, such as `class:Bat` or `layer:Ground`, that the designer can choose from to say what
    /// the tile or object `id` is. The most useful comes first.
    ///
    /// A key is left out if the legend already has one that takes priority for this piece, since it would have no
    /// effect.
    pub fn key_choices(&self, id: PieceId) -> Vec<KeyChoice> {
        let layer = &self.map.layers[id.layer];
        // These come in order of priority, so those after the first that the legend has could never apply.
        let mut effective: Vec<Selector> = piece_selectors(self.piece(id)).chain(layer_selectors(layer)).collect();
        if let Some(index) = effective.iter().position(|selector| self.legend.contains_key(selector)) {
            effective.truncate(index + 1);
        }
        let mut choices = Vec::new();
        for scope in self.possible_scopes(id) {
            let key = self.key_of_scope(&scope, id);
            let Some(selector) = Selector::parse(&key).filter(|selector| effective.contains(selector)) else {
                continue;
            };
            let selected = self.piece_ids().filter(|&other| self.selects(&selector, other));
            let count = selected.map(|other| self.piece(other).count).sum();
            choices.push(KeyChoice { key, label: KeyLabel { scope, count }.to_string() });
        }
        choices
    }

    /// Returns the groups that a designer may mean by picking the tile or object `id`: all of its class, its whole
    /// layer, just that object, and so on. The likeliest comes first.
    fn possible_scopes(&self, id: PieceId) -> Vec<KeyScope> {
        let piece = self.piece(id);
        let object = piece.object.is_some().then_some(KeyScope::OneObject);
        let shapes = piece.shape_label.as_deref().and_then(key_for_shape).map(|key| KeyScope::Shapes { key });
        let class = Some(KeyScope::Class(piece.class.clone()));
        let name = Some(KeyScope::Name(piece.name.clone()));
        let value = int_grid_key_id(&self.map, piece).map(KeyScope::IntGridValue);
        let tile = self.tile_id_to_edit(id).map(KeyScope::Tile);
        let layer = Some(KeyScope::Layer(self.map.layers[id.layer].name().into()));

        // If no tile of a layer has a role, the designer most likely wants to give one to the whole layer.
        let layer_has_no_roles = self.roles.layers[id.layer].iter().all(|other| [EMPTY, DECOR].contains(&other.role));
        let scopes = if piece.object.is_none() && layer_has_no_roles {
            [layer, shapes, class, value, tile, name, object]
        } else {
            [shapes, class, name, value, tile, object, layer]
        };
        scopes.into_iter().flatten().collect()
    }

    /// Returns the legend key, such as `class:Bat`, that selects the group of tiles or objects `scope`.
    ///
    /// `id` is the piece that the designer picked. It is needed only if the group is that one object.
    fn key_of_scope(&self, scope: &KeyScope, id: PieceId) -> String {
        match scope {
            KeyScope::OneObject => format!("object:{}", self.piece(id).object.as_ref().map_or("", |object| &object.id)),
            KeyScope::Shapes { key } => key.clone(),
            KeyScope::Class(class) => format!("class:{class}"),
            KeyScope::Name(name) => format!("name:{name}"),
            KeyScope::IntGridValue(value) => format!("intgrid:{value}"),
            KeyScope::Tile(tile) => format!("tile:{tile}"),
            KeyScope::Layer(layer) => format!("layer:{layer}"),
        }
    }

    /// Returns the text after `tile:` in the key to offer for the piece `id`, or `None` if it isn't a tile.
    ///
    /// If the legend already decides the tile by its global id, that id is used, so that the line is changed in place.
    fn tile_id_to_edit(&self, id: PieceId) -> Option<String> {
        let piece = self.piece(id);
        match piece_selectors(piece).find(|selector| self.legend.contains_key(selector)) {
            Some(Selector::Tile(global_id)) => Some(global_id.to_string()),
            _ => tile_key_id(&self.map, piece),
        }
    }

    /// Returns whether the legend key `selector` matches the piece `id`, even if a stronger key would win.
    fn selects(&self, selector: &Selector, id: PieceId) -> bool {
        match selector {
            Selector::Layer(_) => layer_selectors(&self.map.layers[id.layer]).any(|own| own == *selector),
            _ => piece_selectors(self.piece(id)).any(|own| own == *selector),
        }
    }

    /// Returns the pieces that the legend key `key` matches. There are none if it isn't a valid key.
    pub fn selected_by(&self, key: &str) -> BTreeSet<PieceId> {
        let Some(selector) = Selector::parse(key) else { return BTreeSet::new() };
        self.piece_ids().filter(|&id| self.selects(&selector, id)).collect()
    }

    /// Lists, from the front, each layer that has tiles between the cells `first` and `last`, with the legend keys of
    /// those tiles.
    #[cfg_attr(not(has_editor), allow(dead_code))]
    pub(crate) fn tiles_in(&self, first: IVec2, last: IVec2) -> Vec<(&str, BTreeSet<String>)> {
        let area = Rect { min: first.as_vec2() + 0.25, max: last.as_vec2() + 0.75 };
        let mut seen = BTreeSet::new();
        let mut ids: Vec<PieceId> = self.shapes_in(area).into_iter().rev().map(|(id, _)| id).collect();
        ids.retain(|&id| self.piece(id).object.is_none() && seen.insert(id));
        let key_of = |&id: &PieceId| {
            let value = int_grid_key_id(&self.map, self.piece(id)).map(KeyScope::IntGridValue);
            Some(self.key_of_scope(&value.or_else(|| self.tile_id_to_edit(id).map(KeyScope::Tile))?, id))
        };
        let layers = ids.chunk_by(|one, next| one.layer == next.layer);
        layers.map(|ids| (self.map.layers[ids[0].layer].name(), ids.iter().filter_map(key_of).collect())).collect()
    }

    /// Returns the names of the roles, such as `solid` or `coin`, that the designer can give to the tile or object
    /// `id`.
    ///
    /// A kind is left out if it needs a parameter that the piece's properties don't supply.
    pub fn possible_roles(&self, id: PieceId) -> Vec<&'static str> {
        let mut fitter = ParameterFitter::new(&self.map, &self.kinds);
        let mut names = Vec::new();
        for role in Role::all(&self.kinds) {
            if let Some(kind) = self.kinds.get(role.name()) {
                // `|_| true` lets any property that the kind rejects be dropped.
                let fitted = fitter.fit(self.piece(id), kind, &Parameters::new(), |_| true);
                if fitter.find_problem(kind, &fitted.parameters).is_some() {
                    continue;
                }
            }
            names.push(role.name());
        }
        names
    }

    /// Returns a copy of `legend` in which `key` has `role`. The copy is unchanged if the key or the role is invalid.
    fn legend_with(&self, legend: &Legend, key: &str, role: &str) -> Legend {
        let mut legend = legend.clone();
        if let Some(selector) = Selector::parse(key)
            && let Ok(role) = Role::named(role, &self.kinds)
        {
            // A key that is already there keeps its spelling, so that its line in the file can be found.
            let key = legend.get(&selector).map_or(key, |existing| &existing.key).into();
            let entry = LegendEntry { key, role, parameter_sources: BTreeMap::new(), is_shared: false };
            legend.insert(selector, entry);
        }
        legend
    }

    /// Returns the roles that the map's pieces would have with `legend` in place of the map's own.
    fn roles_with(&self, legend: &Legend) -> RoleAssignment {
        let decided = roles::decide_roles_with(&self.map, legend, &self.kinds, self.options);
        RoleAssignment::new(&self.map, &decided, &self.kinds)
    }

    /// Returns the roles that the map's pieces would have if the legend gave `role` to `key`.
    pub fn preview(&self, key: &str, role: &str) -> RoleAssignment {
        self.roles_with(&self.legend_with(&self.legend, key, role))
    }

    /// Lists how `new_roles` differ from the map's current roles, grouped by layer and by the old and the new role.
    ///
    /// Changes to the `selected` pieces come first. Changes to any others are marked as side effects.
    pub fn describe_changes(&self, new_roles: &RoleAssignment, selected: &BTreeSet<PieceId>) -> Vec<RoleChange> {
        let mut groups: BTreeMap<_, Vec<PieceId>> = BTreeMap::new();
        for id in self.piece_ids().filter(|&id| self.roles[id].role != new_roles[id].role) {
            let is_side_effect = !selected.contains(&id);
            groups.entry((is_side_effect, id.layer, self.roles[id].role, new_roles[id].role)).or_default().push(id);
        }
        let mut changes = Vec::new();
        for ((is_side_effect, layer, old_role, new_role), ids) in groups {
            let count = ids.iter().map(|&id| self.piece(id).count).sum();
            let pieces = PieceCount::of_pieces_like(self.piece(ids[0]), count);
            let layer = self.map.layers[layer].name().into();
            changes.push(RoleChange { is_side_effect, pieces, layer, old_role, new_role });
        }
        changes
    }

    /// Returns the keys of the map's legend, spelt as they are in the file.
    pub fn legend_keys(&self) -> BTreeSet<String> {
        self.legend.values().map(|entry| entry.key.clone()).collect()
    }

    /// Returns the edits to the legend file that make `key`, such as `class:Bat`, have `role`, such as `walker`.
    ///
    /// The legend is kept short. Lines that are no longer needed are removed, except for `user_keys`, which the user
    /// wrote. `id` is the tile or object that the user picked. A broader key that also selects it may replace several
    /// narrow ones, as one line for a class can replace a line for each of its objects.
    pub fn edits_to_assign(&self, id: PieceId, key: &str, role: &str, user_keys: &BTreeSet<String>) -> Vec<LegendEdit> {
        let wanted_legend = self.legend_with(&self.legend, key, role);
        let wanted_roles = self.roles_with(&wanted_legend);
        let mut shortest = self.without_needless_lines(&wanted_legend, &wanted_roles, user_keys);
        for choice in self.key_choices(id) {
            let Some(selector) = Selector::parse(&choice.key) else { continue };
            if wanted_legend.contains_key(&selector) {
                continue;
            }
            let alternative = self.legend_with(&wanted_legend, &choice.key, role);
            if self.roles_with(&alternative) == wanted_roles {
                let pruned = self.without_needless_lines(&alternative, &wanted_roles, user_keys);
                if pruned.len() < shortest.len() {
                    shortest = pruned;
                }
            }
        }
        edits_between(&self.legend, &shortest)
    }

    /// Returns a copy of `legend` without the lines that make no difference.
    ///
    /// Each line is removed in turn, and is put back unless the map's tiles and objects still get the `wanted_roles`.
    /// The lines in `user_keys`, which the user wrote, always stay. So do those that other maps share.
    fn without_needless_lines(
        &self,
        legend: &Legend,
        wanted_roles: &RoleAssignment,
        user_keys: &BTreeSet<String>,
    ) -> Legend {
        let mut pruned = legend.clone();
        for (selector, entry) in legend.iter().filter(|(_, entry)| !entry.is_shared && !user_keys.contains(&entry.key))
        {
            pruned.remove(selector);
            if self.roles_with(&pruned) != *wanted_roles {
                pruned.insert(selector.clone(), entry.clone());
            }
        }
        pruned
    }
}

/// Returns the edits that turn the legend `old` into `new`: first the removals, and then the new and changed roles.
fn edits_between(old: &Legend, new: &Legend) -> Vec<LegendEdit> {
    let mut edits = Vec::new();
    for (selector, entry) in old {
        if !new.contains_key(selector) {
            edits.push(LegendEdit::RemoveRole(entry.key.clone()));
        }
    }
    for (selector, entry) in new {
        let role = entry.role.name();
        if old.get(selector).is_none_or(|old_entry| old_entry.role.name() != role) {
            edits.push(LegendEdit::SetRole(entry.key.clone(), role));
        }
    }
    edits
}
