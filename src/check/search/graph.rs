//! The navigation graph: the moves from place to place, with the locks, the powers and the crates as they are.
//!
//! It knows that the guy can't fly, so it leads round ledges that are too high and gaps that are too wide. But it is a
//! sketch, and the real guy may do better. So he may also *cheat* from place to place at a high price, and no place that
//! might lead to a target is ever without a distance.

use super::jump::{Jump, Move};
use super::places::WaypointMap;
use crate::check::budget::Budget;
use crate::check::declared::pushable_solids;
use crate::check::options::Limit;
use crate::check::proof::flight::MovementLimits;
use crate::check::proof::grid::{self, SIDES};
use crate::rules::{GameState, Solidity, TILE};

/// With more distances than this to keep, the jump is left out and he is taken to fly.
const MOST_DISTANCES: usize = 12_000_000;
// In ticks. No move that doesn't cheat costs as much as a cheat, and none costs three times as much.
pub const CHEAT: u32 = 500;
const ROW: u32 = 2;
const TAKE_OFF: u32 = 4;
const CLIMBING: u32 = 6;
const WALL_JUMP: u32 = 16;
/// A tile of a ride is nearly free and getting on is dear, so that he stays on even while it goes the wrong way.
const RIDING: u32 = 2;
pub const BOARDING: u32 = 200;
const GIVING_WAY: u32 = 30;

/// What a place offers.
pub type Offers = u16;
/// Something stops a fall, even if it kills.
const FLOOR: Offers = 1;
const GROUND: Offers = 1 << 1;
/// A ladder, or water.
pub const HOLD: Offers = 1 << 2;
pub const WATER: Offers = 1 << 3;
const WALL: Offers = 1 << 4;
const SPIKES: Offers = 1 << 5;
const RIDE: Offers = 1 << 6;
const BLOCK: Offers = 1 << 7;
/// Ground that may lead up or down a row.
const SLOPE: Offers = 1 << 8;
const FIRM: Offers = GROUND | HOLD;
const STANDS: Offers = FIRM | RIDE;
// Indexes in `SIDES`.
const ACROSS: [usize; 2] = [0, 1];
const ABOVE: usize = 2;
const BELOW: usize = 3;

/// A *stance* is a place's number and a stage of the [`Jump`], or the stage after its last, which is standing.
pub struct Graph<'a> {
    pub places: &'a WaypointMap<'a>,
    pub jump: Jump,
    /// Ticks to run a tile.
    pub column: u32,
    /// The stage in which a jump begins.
    pub take_off: usize,
    /// By number, what each place offers; and the places on each side of it, or 0.
    pub offers: Vec<Offers>,
    sides: Vec<[u32; 4]>,
    has_walls: bool,
}

impl<'a> Graph<'a> {
    /// `is_shut` says which of the proof's locks are.
    pub fn new(places: &'a WaypointMap, state: &GameState, is_shut: &[bool], budget: Budget) -> Result<Self, Limit> {
        let (proof, envelope) =
            (places.prover, MovementLimits::as_far_as_declared(state.level(), state.moveset().power));
        let (grid, tuning, reach) = (&*places.grid, &envelope.tuning, &envelope.reach);
        grid.shut(is_shut, budget)?;
        let waiting = proof.shut_doors(is_shut);

        let (mut offers, mut sides) = (vec![0; places.waypoints.len()], vec![[0; 4]; places.waypoints.len()]);
        for (number, place) in places.waypoints.iter().enumerate().skip(1) {
            budget.poll_occasionally(number)?;
            let (spot, facts) = (grid.spot(place.spot as usize), grid.facts(place.spot as usize));
            let has = |fact| facts & fact != 0;
            let is_safe = has(grid::SAFE_GROUND) || has(grid::GROUND) && reach.survives_harm;
            let conditions = [
                (FLOOR, has(grid::GROUND) || place.is_step),
                (GROUND, is_safe || place.is_step),
                (HOLD, has(grid::SWIM) || has(grid::LADDER) && reach.climb_speed.is_some()),
                (WATER, has(grid::SWIM)),
                (WALL, has(grid::WALL) && reach.wall_jump.is_some()),
                (SPIKES, has(grid::SPIKES) || place.is_avoided),
                (RIDE, place.ride.is_some_and(|id| !waiting.contains(&id))),
                (BLOCK, place.is_block),
                (SLOPE, has(grid::SHAPED_GROUND)),
            ];
            if has(grid::FREE) {
                offers[number] = conditions.into_iter().map(|(offer, holds)| if holds { offer } else { 0 }).sum();
                // The places to the left and above have been seen to.
                for (back, forth) in [(ACROSS[0], ACROSS[1]), (ABOVE, BELOW)] {
                    let other = grid.neighbour(spot, SIDES[back]).map_or(0, |_| places.waypoint_at(spot + SIDES[back]));
                    (sides[number][back], sides[other][forth]) = (other as u32, number as u32);
                }
            }
        }
        sides[0] = [0; 4];
        let loose = pushable_solids(state.level()).map(|part| part.entity.id);
        for solid in loose.chain(waiting).map(|id| state.entity(id)).filter(|it| it.solidity != Solidity::None) {
            let tops = grid.with_feet(solid.body(), solid.position.y, solid.position.y);
            tops.for_each(|top| offers[places.waypoint_of_spot(top)] |= FLOOR | GROUND);
        }

        let highest = places.waypoints.iter().filter_map(|place| place.bounce).max();
        let jump =
            Jump::new(&envelope, highest.map_or(0, |it| tuning.launch_speed(it + TILE / 2)).max(tuning.jump_speed));
        let jump =
            if (jump.moves.len() + 1) * places.waypoints.len() <= MOST_DISTANCES { jump } else { Jump::default() };
        let take_off =
            jump.entry(((tuning.held_jump(tuning.jump_speed).0 + i64::from(jump.leaps.1)) / i64::from(TILE)) as usize);
        let column = (TILE / tuning.run_speed).max(1) as u32;
        Ok(Self { places, jump, column, take_off, offers, sides, has_walls: reach.wall_jump.is_some() })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.offers[..]) + size_of_val(&self.sides[..])
    }

    pub fn standing(&self) -> usize {
        self.jump.moves.len()
    }

    #[inline]
    fn beside(&self, number: usize, side: usize) -> Option<(usize, Offers)> {
        let other = self.sides[number][side] as usize;
        (other != 0).then(|| (other, self.offers[other]))
    }

    /// The place itself, and those up to two further to one `side`.
    fn along(&self, number: usize, side: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(number), move |&at| Some(self.beside(at, side)?.0)).take(3)
    }

    /// The stages in which a new flight can begin at a place.
    pub fn beginnings(&self, number: usize) -> impl Iterator<Item = usize> {
        let mut near = ACROSS.into_iter().flat_map(|side| self.along(number, side));
        let wall = near.any(|other| self.offers[other] & WALL != 0).then_some(self.take_off);
        [Some(self.standing()), wall, self.bounce(number)].into_iter().flatten()
    }

    #[inline]
    fn bounce(&self, number: usize) -> Option<usize> {
        Some(self.jump.entry(
            ((self.places.waypoints[number].bounce?.saturating_add(self.jump.leaps.1 + TILE / 2)) / TILE) as usize,
        ))
    }

    /// Calls `from` with each stance that leads to this one, and the ticks that it takes. Unless he `boards`, he
    /// never lands on a moving solid.
    #[inline]
    pub fn ways_into(&self, number: usize, stage: usize, boards: bool, mut from: impl FnMut(usize, usize, u32)) {
        let (jump, here) = (&self.jump, self.offers[number]);
        let (standing, apex) = (self.standing(), jump.entry(0));
        let beside = |side: usize| self.beside(number, side);
        let danger = if here & SPIKES != 0 { CHEAT } else { 0 };
        // A block gives way only under his feet.
        let toll = if here & BLOCK != 0 { CHEAT } else { danger };

        if stage == apex {
            let ticks = if jump.moves.is_empty() { self.column + danger } else { CHEAT + danger };
            (0..4).filter_map(beside).for_each(|(other, _)| from(other, apex, ticks));
            if let Some((above, _)) = beside(ABOVE).filter(|(_, offers)| offers & STANDS != 0) {
                from(above, standing, danger + if here & BLOCK != 0 { GIVING_WAY } else { TAKE_OFF });
            }
            for &other in self.places.links.get(&number).into_iter().flatten() {
                (0..=standing).for_each(|stage| from(other, stage, TAKE_OFF + danger));
            }
        }
        let falling = || (apex..standing).filter(|&stage| jump.moves[stage] == Move::Down);
        if stage == standing {
            let landing = if here & FIRM != 0 { 0 } else { BOARDING };
            if here & if boards { STANDS } else { FIRM } != 0 {
                falling().for_each(|stage| from(number, stage, landing));
            }
            for side in 0..4 {
                let Some((other, there)) = beside(side) else { continue };
                if side < ABOVE && here & STANDS != 0 && there & STANDS != 0 && (here | there) & FIRM != 0 {
                    from(other, standing, self.column + toll + if there & FIRM != 0 { landing } else { 0 });
                } else if there & here & SLOPE != 0 {
                    from(other, standing, danger);
                } else if there & here & HOLD != 0 {
                    from(other, standing, CLIMBING + danger);
                } else if there & here & RIDE != 0 {
                    let stays_on = self.places.waypoints[number].ride == self.places.waypoints[other].ride;
                    from(other, standing, if stays_on && there & FIRM == 0 { RIDING } else { RIDING + landing });
                }
            }
            return;
        }
        if stage == self.take_off && here & STANDS != 0 {
            from(number, standing, if here & STANDS == HOLD { WALL_JUMP } else { TAKE_OFF });
        }
        if stage == self.take_off && self.has_walls {
            // A wall jump throws him two columns out, unless he meets another wall first.
            let (grid, spot) = (&self.places.grid, self.places.grid.spot(self.places.waypoints[number].spot as usize));
            for side in ACROSS {
                let is_wall = |out: usize| grid.free_index(spot + SIDES[side] * (out as i32 + 1)).is_none();
                let is_stopped = grid.free_index(spot - SIDES[side]).is_none();
                for (out, wall) in self.along(number, side).enumerate() {
                    if self.offers[wall] & WALL != 0 && (out == 2 || is_stopped) && is_wall(out) {
                        falling().for_each(|stage| from(wall, stage, WALL_JUMP + toll));
                    }
                }
            }
        }
        if Some(stage) == self.bounce(number) {
            falling().chain([standing]).for_each(|stage| from(number, stage, TAKE_OFF));
        }
        for before in stage.checked_sub(1).into_iter().chain((stage == jump.repeat).then(|| standing - 1)) {
            match jump.moves[before] {
                Move::Up => {
                    from(number, before, 0);
                    beside(BELOW).into_iter().for_each(|(below, _)| from(below, before, ROW + toll));
                }
                Move::Across => {
                    from(number, before, 0);
                    ACROSS
                        .into_iter()
                        .filter_map(beside)
                        .for_each(|(other, _)| from(other, before, self.column + toll));
                }
                Move::Down => {
                    let above = beside(ABOVE).filter(|(_, offers)| offers & FLOOR == 0);
                    above.into_iter().for_each(|(above, _)| from(above, before, ROW + danger));
                }
            }
        }
    }
}
