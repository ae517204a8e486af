//! The setting `goal_needs`, which locks every goal of a level, wherever that goal comes from.

use crate::format::toml_tree::TomlEntry;
use crate::rules::{LevelSpec, Problem, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum GoalNeeds {
    Nothing,
    /// Any key that has the tag of the level's first key.
    Key,
    /// Every `coin` in the level.
    Coins,
}

impl GoalNeeds {
    pub fn read(entry: &TomlEntry) -> Result<Self, Problem> {
        entry.choice([("nothing", Self::Nothing), ("key", Self::Key), ("coins", Self::Coins)])
    }

    /// Gives each goal of `spec` the parameter that locks it. A level with no key or no coins is left as it is, so that one
    /// setting can serve many levels.
    pub fn apply(self, spec: &mut LevelSpec) {
        let of_kind = |kind: &'static str| spec.things.iter().filter(move |thing| thing.kind == kind);
        let (name, value) = match (self, of_kind("key").next()) {
            (Self::Key, Some(key)) => {
                ("tag", key.parameters.get("tag").map_or(Value::Text(String::new()), |tag| tag.value.clone()))
            }
            (Self::Coins, _) => ("coins", Value::Number(of_kind("coin").count() as f64)),
            (Self::Nothing | Self::Key, _) => return,
        };
        for goal in spec.things.iter_mut().filter(|thing| thing.kind == "goal") {
            *goal = goal.clone().with(name, value.clone());
        }
    }
}
