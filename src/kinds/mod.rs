//! The built-in kinds of entity and of terrain, and the built-in abilities, with one file for each.
//!
//! Apart from the guy (the player's character), the dash and the kinds that are written as tables, they use only the public API that a user's kind can use.

mod abilities;
mod checkpoint;
mod coin;
mod conveyor;
mod crates;
mod crumble;
mod director;
mod door;
mod flock;
mod goal;
mod guy;
mod ice;
mod icon;
mod key;
mod platform;
mod portal;
mod power;
mod refill;
mod saw;
mod sentry;
mod sign;
mod spring;
mod swarm;
mod switch;
mod table;
mod tag;
mod track;
mod walker;
mod water;

pub use checkpoint::CheckpointNote;
pub use crates::CrateNote;
pub use director::{ScriptError, ScriptMistake};
pub use guy::{guy, update_guy};
pub use portal::{ExitFlaw, PortalError, PortalNote};
pub use power::PowerError;
pub(crate) use table::state_names;
pub use table::{TableError, TableNote};
pub use track::TrackError;

use crate::rules::Kinds;

/// Returns the guy, the built-in abilities, and every built-in kind that a legend can place. Add your own with
/// [`Kinds::with`] and [`Kinds::with_ability`].
pub fn built_in() -> Kinds {
    let all_kinds = [
        guy::kind(),
        goal::kind(),
        coin::kind(),
        checkpoint::kind(),
        walker::kind(),
        platform::kind(),
        spring::kind(),
        crumble::kind(),
        key::kind(),
        door::kind(),
        sentry::kind(),
        sign::kind(),
        director::kind(),
        flock::kind(),
        swarm::kind(),
        power::kind(),
        refill::kind(),
        switch::kind(),
        crates::kind(),
        portal::kind(),
        saw::kind(),
        ice::kind(),
        conveyor::kind(),
        water::kind(),
    ];
    let mut kinds = Kinds::default().with_table_reader(table::kind_from_table);
    for kind in all_kinds.into_iter().chain(table::ready_kinds().iter().cloned()) {
        kinds = kinds.with(kind);
    }
    for ability in abilities::all() {
        kinds = kinds.with_ability(ability);
    }
    kinds
}
