//! The default values of custom classes. Tiled saves none of them in a map.

use std::collections::BTreeMap;

use crate::format::map::model::Property;

/// What a class may be given to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Property,
    Layer,
    Object,
    Tile,
}

#[derive(Default)]
pub struct Classes {
    members: BTreeMap<Usage, BTreeMap<String, Vec<Property>>>,
    /// Why a project that may be the map's couldn't be read.
    pub note: Option<String>,
}

impl Classes {
    /// The members of a class, with their default values.
    pub fn defaults(&self, class: &str, usage: Usage) -> &[Property] {
        self.members.get(&usage).and_then(|classes| classes.get(class)).map_or(&[], Vec::as_slice)
    }

    /// Of two classes with one name and usage, the first counts, as in Tiled.
    pub fn add(&mut self, class: &str, usage: Usage, members: &[Property]) {
        // An empty property can be a flag where someone has typed it, but an empty default is only unset.
        let set = || members.iter().filter(|member| !member.is_blank()).cloned().collect();
        if !class.is_empty() {
            self.members.entry(usage).or_default().entry(class.into()).or_insert_with(set);
        }
    }
}
