//! What a piece can be made, what else that would change, and the least that a legend must say for it.

use std::collections::{BTreeMap, BTreeSet};

use super::{PieceId, RoleAssignment, RoleMap};
use crate::format::edits::LegendEdit;
use crate::format::legend::{Legend, LegendEntry, Role, Selector};
use crate::format::map::roles::decision::key_for_shape;
use crate::format::map::roles::fitting::Fitter;
use crate::format::map::roles::selectors::{layer_selectors, selectors, tile_name, value_name};
use crate::format::map::wording::{counted, quoted};
use crate::format::map::{model::Piece, roles};
use crate::rules::Parameters;

/// A legend key that would decide a piece, and what it selects, in words.
pub struct KeyChoice {
    pub key: String,
    pub label: String,
}

impl RoleMap {
    /// The keys that would decide a piece, with the usual choice first. One that a key in the legend beats is left out.
    pub fn key_choices(&self, id: PieceId) -> Vec<KeyChoice> {
        let (piece, layer) = (self.piece(id), &self.map.layers[id.layer]);
        let all: Vec<Selector> = selectors(piece).chain(layer_selectors(layer)).collect();
        let strong = &all[..all.iter().position(|it| self.legend.contains_key(it)).map_or(all.len(), |at| at + 1)];
        let scope = |key: String, label: String| {
            let selector = Selector::parse(&key).filter(|it| strong.contains(it))?;
            let count: usize =
                self.ids().filter(|&it| self.selects(&selector, it)).map(|it| self.piece(it).count).sum();
            Some(KeyChoice { key, label: if count > 1 { format!("{label} ({count})") } else { label } })
        };
        let object = piece.object.as_ref().and_then(|it| scope(format!("object:{}", it.id), "just this object".into()));
        // A line that the legend already has for the tile is changed, and not overruled by another.
        let number = piece.tile.as_ref().and_then(|tile| tile.number);
        let tile = match number.filter(|&number| self.is_decided_by(id, &Selector::Tile(number))) {
            Some(number) => Some(number.to_string()),
            None => tile_name(&self.map, piece),
        };
        let tile = tile.and_then(|tile| scope(format!("tile:{tile}"), format!("tile {tile}")));
        let value = value_name(&self.map, piece);
        let value = value.and_then(|value| scope(format!("intgrid:{value}"), format!("value {value}")));
        let shape = piece.shape_label.as_deref().and_then(key_for_shape);
        let shape = shape.and_then(|key| scope(key, "shapes like this".into()));
        let class = scope(format!("class:{}", piece.class), format!("class {}", quoted(&piece.class)));
        let name = scope(format!("name:{}", piece.name), format!("name {}", quoted(&piece.name)));
        let whole = scope(format!("layer:{}", layer.name()), format!("layer {}", quoted(layer.name())));
        let has_no_role = self.roles.0[id.layer].iter().all(|it| ["empty", "decor"].contains(&it.role));
        let scopes = match piece.object.is_none() && has_no_role {
            true => [whole, shape, class, value, tile, name, object],
            false => [shape, class, name, value, tile, object, whole],
        };
        scopes.into_iter().flatten().collect()
    }

    fn is_decided_by(&self, id: PieceId, selector: &Selector) -> bool {
        selectors(self.piece(id)).find(|it| self.legend.contains_key(it)).as_ref() == Some(selector)
    }

    fn selects(&self, selector: &Selector, id: PieceId) -> bool {
        match selector {
            Selector::Layer(_) => layer_selectors(&self.map.layers[id.layer]).any(|it| it == *selector),
            _ => selectors(self.piece(id)).any(|it| it == *selector),
        }
    }

    pub fn selected_by(&self, key: &str) -> BTreeSet<PieceId> {
        Selector::parse(key).map_or(BTreeSet::new(), |it| self.ids().filter(|&id| self.selects(&it, id)).collect())
    }

    /// The roles that a piece can have with no parameters but its own.
    pub fn possible_roles(&self, id: PieceId) -> Vec<&'static str> {
        let mut fitter = Fitter::new(&self.map, &self.kinds);
        let mut fits = |name| {
            self.kinds.get(name).is_none_or(|kind| {
                let fit = fitter.fit(self.piece(id), kind, &Parameters::new(), |_| true);
                fitter.refusal(kind, &fit.parameters).is_none()
            })
        };
        Role::all(&self.kinds).map(|role| role.name()).filter(|&name| fits(name)).collect()
    }

    fn legend_with(&self, mut legend: Legend, key: &str, role: &str) -> Legend {
        if let (Some(selector), Ok(role)) = (Selector::parse(key), Role::named(role, &self.kinds)) {
            let key = legend.get(&selector).map_or(key, |typed| &typed.key).into();
            legend.insert(
                selector,
                LegendEntry { key, role, parameter_sources: BTreeMap::new(), is_from_game_file: false },
            );
        }
        legend
    }

    fn read_by(&self, legend: &Legend) -> RoleAssignment {
        RoleAssignment::of(&self.map, &roles::decide_roles(&self.map, legend, &self.kinds), &self.kinds)
    }

    /// How the map would be read if `key` had `role`.
    pub fn preview(&self, key: &str, role: &str) -> RoleAssignment {
        self.read_by(&self.legend_with(self.legend.clone(), key, role))
    }

    /// A line for each layer and role that differs in `other`. Those of the `selected` pieces come first.
    pub fn describe_changes(&self, other: &RoleAssignment, selected: &BTreeSet<PieceId>) -> Vec<String> {
        let mut groups: BTreeMap<_, (usize, &Piece)> = BTreeMap::new();
        for id in self.ids().filter(|&id| self.roles[id].role != other[id].role) {
            let key = (!selected.contains(&id), id.layer, self.roles[id].role, other[id].role);
            groups.entry(key).or_insert((0, self.piece(id))).0 += self.piece(id).count;
        }
        let line = |((is_other, layer, old, new), (count, piece)): ((bool, usize, &str, &str), _)| {
            let (also, layer) = (if is_other { "also " } else { "" }, quoted(self.map.layers[layer].name()));
            format!("{also}{} in {layer}: {old} to {new}", counted(count, piece))
        };
        groups.into_iter().map(line).collect()
    }

    /// Each key of the legend, as it was typed.
    pub fn legend_keys(&self) -> BTreeSet<String> {
        self.legend.values().map(|entry| entry.key.clone()).collect()
    }

    /// The edits that leave the fewest lines by which the map is read as if `key`, a scope of `id`, had `role`. The keys
    /// that are the user's `own` are never removed.
    pub fn edits_to_assign(&self, id: PieceId, key: &str, role: &str, own: &BTreeSet<String>) -> Vec<LegendEdit> {
        let wanted = self.legend_with(self.legend.clone(), key, role);
        let reading = self.read_by(&wanted);
        let pruned = |mut legend: Legend| {
            for (selector, entry) in legend.clone().into_iter().filter(|(_, entry)| !own.contains(&entry.key)) {
                legend.remove(&selector);
                legend.extend((self.read_by(&legend) != reading).then_some((selector, entry)));
            }
            legend
        };
        let is_free = |scope: &KeyChoice| Selector::parse(&scope.key).is_some_and(|it| !wanted.contains_key(&it));
        let broader =
            self.key_choices(id).into_iter().filter(is_free).map(|it| self.legend_with(wanted.clone(), &it.key, role));
        let alike = std::iter::once(wanted.clone()).chain(broader.filter(|legend| self.read_by(legend) == reading));
        let least = alike.map(pruned).min_by_key(Legend::len).unwrap_or_default();

        let gone = self.legend.iter().filter(|(selector, _)| !least.contains_key(selector));
        let is_new = |(selector, entry): &(&Selector, &LegendEntry)| {
            self.legend.get(selector).is_none_or(|old| old.role.name() != entry.role.name())
        };
        let new =
            least.iter().filter(is_new).map(|(_, entry)| LegendEdit::SetRole(entry.key.clone(), entry.role.name()));
        gone.map(|(_, entry)| LegendEdit::RemoveRole(entry.key.clone())).chain(new).collect()
    }
}
