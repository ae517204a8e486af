//! What the proof assumes where two things that move the player share a grid spot.
//!
//! Each such thing has a rule for the best flight that can begin at it, but that rule says nothing of what two of them
//! do together. So in a spot with more than one, the proof assumes the best take-off that the level allows anywhere.
//! The exceptions are the pairs in [`PAIRS_WITH_A_RULE`].
//!
//! Water, a moving solid, a push, a refill and the exit of a warp give that best take-off by themselves, so they aren't
//! listed here.

use bitflags::bitflags;

use super::grid::SpotFacts;

bitflags! {
    /// The things in one spot that move the player.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Influences: u8 {
        const BELT = 1;
        const SLOPE = 1 << 1;
        const STEEP_SLOPE = 1 << 2;
        const CRATE = 1 << 3;
        const BOUNCE = 1 << 4;
    }
}

/// The pairs that a rule was written for. Add one only with its reason, and after a long run of `scripts/soundness`.
const PAIRS_WITH_A_RULE: [Influences; 2] = [
    // The rule for a steep slope allows for any ground in the same spot.
    Influences::SLOPE.union(Influences::STEEP_SLOPE),
    // A bounce always allows for the speed of a belt, and a belt can't change its height.
    Influences::BOUNCE.union(Influences::BELT),
];

/// Returns whether two or more things move the player in one place, in a combination that the proof has no rule for,
/// such as a crate on a slope. The caller must then assume the best jump that the level can give. `facts` gives the
/// terrain of the place, and `from_entities` gives the entities there.
pub fn has_unknown_interaction(facts: SpotFacts, from_entities: Influences) -> bool {
    let mut influences = from_entities;
    influences.set(Influences::BELT, facts.contains(SpotFacts::BELT));
    influences.set(Influences::SLOPE, facts.contains(SpotFacts::SHAPED_GROUND));
    influences.set(Influences::STEEP_SLOPE, facts.contains(SpotFacts::STEEP));
    influences.bits().count_ones() > 1 && !PAIRS_WITH_A_RULE.contains(&influences)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_things_that_move_the_player_are_an_unknown_interaction_unless_they_have_a_rule() {
        assert!(!has_unknown_interaction(SpotFacts::GROUND | SpotFacts::BELT, Influences::empty()));
        assert!(!has_unknown_interaction(SpotFacts::GROUND, Influences::CRATE));
        assert!(!has_unknown_interaction(SpotFacts::BELT, Influences::BOUNCE));
        assert!(has_unknown_interaction(SpotFacts::BELT | SpotFacts::SHAPED_GROUND, Influences::empty()));
        assert!(has_unknown_interaction(SpotFacts::SHAPED_GROUND, Influences::CRATE));
        assert!(has_unknown_interaction(SpotFacts::BELT, Influences::BOUNCE | Influences::CRATE));
    }
}
