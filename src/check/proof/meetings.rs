//! What the proof assumes where two things that move the player meet.
//!
//! Each such thing has a rule for the best flight that can begin at it. That rule says nothing of what two do together.
//! So in a spot with more than one, a flight begins in the best way that the level allows anywhere. The exceptions are
//! the pairs in [`COVERED`].
//!
//! Water, a moving solid, a push, a refill and the exit of a warp give that best flight by themselves, so they aren't
//! listed here.

use super::grid::{self, Facts};

/// A set of the things in one spot that move the player.
pub type Movers = u8;
pub const NONE: Movers = 0;
const BELT: Movers = 1;
const SLOPE: Movers = 1 << 1;
const STEEP_SLOPE: Movers = 1 << 2;
pub const CRATE: Movers = 1 << 3;
pub const BOUNCE: Movers = 1 << 4;

/// The pairs that a rule was written for. Add one only with its reason, and after a long run of `scripts/soundness`.
const COVERED: [Movers; 2] = [
    // The rule for a steep slope takes in any ground in the same spot.
    SLOPE | STEEP_SLOPE,
    // A bounce always keeps the speed of a belt, and a belt can't change its height.
    BOUNCE | BELT,
];

/// Whether the terrain of a spot, with its `facts`, and the `entities` there make a meeting that no rule covers.
pub fn is_uncovered(facts: Facts, entities: Movers) -> bool {
    let mut movers = entities;
    for (fact, mover) in [(grid::BELT, BELT), (grid::SHAPED_GROUND, SLOPE), (grid::STEEP, STEEP_SLOPE)] {
        if facts & fact != 0 {
            movers |= mover;
        }
    }
    movers.count_ones() > 1 && !COVERED.contains(&movers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meeting_is_uncovered_unless_it_is_listed() {
        assert!(!is_uncovered(grid::GROUND | grid::BELT, NONE));
        assert!(!is_uncovered(grid::GROUND, CRATE));
        assert!(!is_uncovered(grid::BELT, BOUNCE));
        assert!(is_uncovered(grid::BELT | grid::SHAPED_GROUND, NONE));
        assert!(is_uncovered(grid::SHAPED_GROUND, CRATE));
        assert!(is_uncovered(grid::BELT, BOUNCE | CRATE));
    }
}
