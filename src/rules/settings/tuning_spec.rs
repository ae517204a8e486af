//! A level's `[tuning]` as it was typed, in tiles and seconds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::rules::{Parameter, Parameters, Value};

/// The values of a level's `[tuning]`, in tiles and seconds. They are checked when the level is built.
///
/// [`set`](Self::set) changes any setting by its name, and [`Kinds::setting_table`](crate::rules::Kinds::setting_table)
/// lists them all. The most common settings can also be read and assigned as fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuningSpec {
    /// The top speed of a run, in tiles a second.
    pub run_speed: f64,
    /// How many tiles the player's feet rise while jump is held.
    pub jump_height: f64,
    /// Seconds from take-off to the top of a held jump.
    pub jump_time: f64,
    /// The top speed of a fall, in tiles a second.
    pub max_fall: f64,
    /// The player's width and height in tiles.
    pub body: [f64; 2],
    /// Seconds after leaving a ledge in which a jump still works.
    pub coyote: f64,
    /// Seconds for which an early press of jump is remembered.
    pub jump_buffer: f64,
    /// Whether the player can slide down walls and jump off them.
    pub wall_jump: bool,
    /// Whether the player can dash.
    pub dash: bool,
    /// Every setting that was typed, and where. A value that a program adds or changes here overrides its field.
    pub typed: Parameters,
    /// The value in `typed` from which each field was last set. If a field and `typed` disagree, this tells which of the
    /// two a program has changed.
    #[doc(hidden)]
    pub copied: BTreeMap<String, Value>,
}

impl Default for TuningSpec {
    /// Returns the tuning of a level that sets nothing. The run and the jump are Celeste's, converted to tiles and seconds.
    fn default() -> Self {
        Self {
            run_speed: 11.25,
            jump_height: 3.25,
            jump_time: 0.35,
            max_fall: 20.0,
            body: [0.75, 0.875],
            coyote: 0.1,
            jump_buffer: 0.1,
            wall_jump: false,
            dash: false,
            typed: Parameters::new(),
            copied: BTreeMap::new(),
        }
    }
}

impl TuningSpec {
    /// Gives the setting called `name` a value, as if it had been typed. An unknown name or a wrong value is reported when
    /// the level is built.
    pub fn set(&mut self, name: &str, value: Value) {
        self.insert(name, Parameter { value, place: None });
    }

    /// Gives the setting called `name` a value that was typed at some position in a file, and updates its field if it has one.
    pub(crate) fn insert(&mut self, name: &str, typed: Parameter) {
        if self.try_set_field(name, &typed.value) {
            self.copied.insert(name.into(), typed.value.clone());
        }
        self.typed.insert(name.into(), typed);
    }

    /// Brings fields such as `run_speed` up to date with `typed`, the map of settings by name. Both are public, so a
    /// program may have changed the map without the field.
    pub(in crate::rules) fn update_fields(&mut self) {
        for (name, typed) in self.typed.clone() {
            if !self.is_copied(&name) {
                self.insert(&name, typed);
            }
        }
    }

    /// Returns every setting that has been given a value, whether it was typed or assigned to a field, as one map. The rest
    /// of the rules read settings only from this map.
    pub(in crate::rules) fn given_values(&self) -> Parameters {
        let mut values = self.typed.clone();
        for ((name, field), (_, default)) in self.fields().into_iter().zip(Self::default().fields()) {
            match values.get_mut(name) {
                Some(typed) if self.is_copied(name) => typed.value = field,
                // A program has changed `typed` since the field was set, or the value there is of the wrong type.
                Some(_) => {}
                None if field != default => _ = values.insert(name.into(), Parameter { value: field, place: None }),
                None => {}
            }
        }
        values
    }

    /// Returns whether the setting `name` is unchanged in the map `typed` since it was last copied to its own field,
    /// such as `run_speed`. If so, the field is at least as new as the map.
    fn is_copied(&self, name: &str) -> bool {
        self.copied.get(name) == self.typed.get(name).map(|typed| &typed.value)
    }

    /// Returns the name and the value of each setting that has a field.
    fn fields(&self) -> [(&'static str, Value); 9] {
        [
            ("run_speed", Value::Number(self.run_speed)),
            ("jump_height", Value::Number(self.jump_height)),
            ("jump_time", Value::Number(self.jump_time)),
            ("max_fall", Value::Number(self.max_fall)),
            ("body", Value::from_pair(self.body)),
            ("coyote", Value::Number(self.coyote)),
            ("jump_buffer", Value::Number(self.jump_buffer)),
            ("wall_jump", Value::Flag(self.wall_jump)),
            ("dash", Value::Flag(self.dash)),
        ]
    }

    /// Sets the field called `name` to `value`. Returns false, and changes nothing, if there is no such field or the value is
    /// of the wrong type for it.
    fn try_set_field(&mut self, name: &str, value: &Value) -> bool {
        match (name, value) {
            ("run_speed", &Value::Number(number)) => self.run_speed = number,
            ("jump_height", &Value::Number(number)) => self.jump_height = number,
            ("jump_time", &Value::Number(number)) => self.jump_time = number,
            ("max_fall", &Value::Number(number)) => self.max_fall = number,
            ("body", _) => match value.as_pair() {
                Some(size) => self.body = size,
                None => return false,
            },
            ("coyote", &Value::Number(number)) => self.coyote = number,
            ("jump_buffer", &Value::Number(number)) => self.jump_buffer = number,
            ("wall_jump", &Value::Flag(flag)) => self.wall_jump = flag,
            ("dash", &Value::Flag(flag)) => self.dash = flag,
            _ => return false,
        }
        true
    }
}
