//! Every built-in sort of entity, a file each. They use only what any user's kind can use.

mod checkpoint;
mod coin;
mod crumble;
mod director;
mod door;
mod flock;
mod goal;
mod guy;
mod key;
mod platform;
mod sentry;
mod sign;
mod spring;
mod swarm;
mod walker;

pub use guy::{guy, update_guy};

use crate::rules::Kinds;

/// The guy and all that a legend can place. Add your own with [`Kinds::with`].
pub fn built_in() -> Kinds {
    let kinds = [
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
    ];
    kinds.into_iter().fold(Kinds::default(), Kinds::with)
}
