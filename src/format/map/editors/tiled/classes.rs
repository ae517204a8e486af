//! The default property values of Tiled's custom classes. Tiled saves them in its project file, and not in a map.

use std::collections::BTreeMap;

use crate::format::map::model::Property;
use crate::rules::Message;

/// What a custom class can be applied to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClassUsage {
    Property,
    Layer,
    Object,
    Tile,
}

impl ClassUsage {
    /// Converts an item of a class's `useAs` list in a Tiled project. Returns `None` for a usage that boxhop ignores.
    pub fn from_tiled_name(name: &str) -> Option<Self> {
        match name {
            "property" => Some(Self::Property),
            "layer" => Some(Self::Layer),
            "object" => Some(Self::Object),
            "tile" => Some(Self::Tile),
            _ => None,
        }
    }
}

/// The custom classes of one Tiled project.
#[derive(Default)]
pub struct ClassDefaults {
    /// The members of each class, by the class's usage and then its name.
    members: BTreeMap<ClassUsage, BTreeMap<String, Vec<Property>>>,
    /// Set if a project file that may be the map's couldn't be read.
    pub note: Option<Message>,
}

impl ClassDefaults {
    /// Returns the default properties that the custom class called `class` gives to a layer, object, tile or property.
    ///
    /// The list is empty if there is no such class for that `usage`.
    pub fn defaults(&self, class: &str, usage: ClassUsage) -> &[Property] {
        self.members.get(&usage).and_then(|classes| classes.get(class)).map_or(&[], Vec::as_slice)
    }

    /// Defines the Tiled custom class called `class`, whose `members` are the default properties that it gives.
    ///
    /// `usage` is what the class applies to, such as objects or tiles. If a class with that name and usage is already
    /// defined, the first is kept, as in Tiled.
    pub fn add(&mut self, class: &str, usage: ClassUsage, members: &[Property]) {
        if class.is_empty() {
            return;
        }
        // An empty property on an object can be meant as a flag, but an empty default only means that it is unset.
        let members_with_values = || members.iter().filter(|member| !member.is_blank()).cloned().collect();
        self.members.entry(usage).or_default().entry(class.into()).or_insert_with(members_with_values);
    }
}
