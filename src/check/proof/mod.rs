//! Proves that the player can't get somewhere, by over-approximating everywhere that they can.
//!
//! The result is a [`ReachableSet`]. It may hold places that the player can never get to, but it never misses one that
//! they can. So a target outside the set is proved out of reach. `docs/reference/proofs.md` has a diagram.
//!
//! # Words
//!
//! - A *spot* is a position on the [`SpotGrid`]: the smallest block of cells that holds the player's body.
//! - A *footing* is a spot where the player gets all their moves back, such as ground, a ladder or a spring.
//! - A *flight* is the time in the air from one footing to the next. It begins at a *take-off point*.
//!
//! # Why it is sound
//!
//! 1. Wherever the player is, their body covers a free spot. No rule lets them through a solid, so they move only from
//!    a spot to a neighbouring one. The exceptions are warps and respawns, so the flood fill also starts at their ends.
//! 2. A run is a series of flights. A [`FlightEnvelope`](flight::FlightEnvelope) is at least as high, as slow to fall
//!    and as wide as any real flight. It comes from the tuning, and from the [`Reach`](crate::rules::Reach) that each
//!    ability declares.
//! 3. Every spot where a flight can begin has a take-off point. It comes from the terrain, or from the
//!    [`Aid`](crate::rules::Aid) of an entity, which is assumed to be everywhere in its range at once. Enemies are
//!    assumed never to be in the way.
//! 4. The player is assumed never to lose what they gain. So the flood fill is repeated with each door that may have
//!    been opened, each power that may have been taken and each crate that may have been pushed, up to a fixed point.
//! 5. Where two things that move the player share a spot, the best take-off in the whole level is assumed, unless
//!    [`interactions`] has a rule for that pair.
//! 6. If this proves nothing and the search stalls, a [`fine`] flood fill narrows the set down, tick by tick.
//!
//! If anything declares too little, the set is the whole level. [`ClaimChecker`] tests all of these steps against real
//! play: briefly before any proof is reported, and at length in the soundness tests.

mod blame;
mod claims;
mod fine;
pub mod flight;
mod flood;
pub mod grid;
mod hopping;
mod interactions;
mod locks;
mod prover;
mod reachable;
mod respawn_points;
pub mod roaming;
mod search_grid;
mod shape_cover;
mod speed;
mod take_offs;
mod waking;

pub use claims::{Claim, ClaimChecker, FalseClaim};
pub use locks::Lock;
pub use prover::{PRECISION_LEVELS, Prover};
pub use reachable::ReachableSet;
pub use search_grid::SearchGrid;
