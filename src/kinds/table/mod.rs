//! Kinds that are written as data: a `[kinds.NAME]` table in a level's or a game's settings, with a small state machine in it.
//!
//! The words of a table are a closed set, with no variables and no arithmetic. So all that `check` needs to know of such a
//! kind is worked out from its table, and a designer can't declare anything falsely.
//!
//! 1. `parse` reads the text of `states` into the data of `states`, and `traits` reads the keys beside it.
//! 2. `build` makes a thing's entities from those: its body, the things that it can emit, its tags and its coins.
//! 3. `facts` derives their declarations.
//! 4. `update`, `contact` and `motion` step the body, and `picture` draws it.

mod build;
mod contact;
mod error;
mod facts;
mod motion;
mod parse;
mod picture;
mod ready;
mod states;
mod traits;
mod update;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::rules::{Given, Kind, Problem, Thing, unknown_name};
pub use error::{TableError, TableNote};
pub use ready::ready_kinds;
use states::State;
use traits::Traits;

const STATES_KEY: &str = "states";
const DESCRIPTION_KEY: &str = "description";
const MAX_NAME_BYTES: usize = 32;

/// One `[kinds.NAME]` table, once it has been read.
struct Table {
    name: &'static str,
    states: Vec<State>,
    /// The values that a thing has unless its legend line gives others.
    traits: Traits,
}

impl Table {
    /// Reads a table from its `definition`, whose parameters are the table's keys.
    fn read(definition: &Thing) -> Result<Self, Problem> {
        let known_keys = [STATES_KEY, DESCRIPTION_KEY].iter().chain(Traits::KEYS).copied();
        for (key, parameter) in definition.parameters.iter() {
            if let Some(key) = ["speed", "health", "gravity"].into_iter().find(|misplaced| misplaced == key) {
                return Err(Problem::new(TableError::BelongsInStates { key }).at(parameter.place.clone()));
            }
            if !known_keys.clone().any(|known| known == key) {
                return Err(unknown_name("key of a kind", key, known_keys).at(parameter.place.clone()));
            }
        }
        if !is_name(&definition.kind) || definition.kind.len() > MAX_NAME_BYTES {
            let error = TableError::BadKindName { name: definition.kind.clone(), max_letters: MAX_NAME_BYTES };
            return Err(Problem::new(error).at(definition.place.clone()));
        }
        let given = Given::of(definition);
        let place = definition.parameters.get(STATES_KEY).and_then(|states| states.place.clone());
        let states = parse::read_states(&given.text(STATES_KEY, "")?, place.or(definition.place.clone()))?;
        Ok(Self { name: intern(&definition.kind), states, traits: Traits::read(&given, &Traits::default())? })
    }
}

/// Makes the kind that `definition` describes.
pub fn kind_from_table(definition: &Thing) -> Result<Kind, Problem> {
    let table = Table::read(definition)?;
    let description = intern(&Given::of(definition).text(DESCRIPTION_KEY, "")?);
    let notes = facts::notes_about(&table).into_iter().map(Into::into).collect();
    let mut kind = Kind::new(table.name, Traits::KEYS, move |place| build::build_thing(&table, place));
    for (key, help) in Traits::KEYS.iter().zip(Traits::HELP) {
        kind = kind.help(key, help);
    }
    Ok(kind.describe(description).made_from_table(definition.clone(), notes))
}

/// Lists the names of the states of `kind`. There are none unless it is written as a table.
pub fn state_names(kind: &Kind) -> Vec<String> {
    let table = kind.table().and_then(|definition| Table::read(definition).ok());
    table.into_iter().flat_map(|table| table.states).map(|state| state.name).collect()
}

/// Returns whether `text` can be the name of a kind or of a state.
fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter))
}

/// Returns a copy of `text` that lasts as long as the program, as a kind's name must. Each text is copied only once.
fn intern(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    let copy = texts.get(text).copied().unwrap_or_else(|| String::from(text).leak());
    texts.insert(copy);
    copy
}
