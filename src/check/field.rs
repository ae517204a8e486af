//! About how many ticks the guy is from a target, in each stance of a [`Layout`]. It only steers the search.

use glam::{IVec2, ivec2};

use super::grid::LADDER;
use super::layout::{BOARDING, CHEAT, Layout};
use super::options::{Budget, Limit};
use crate::rules::{Area, GameState, TILE, cell_of};

/// The ticks added for a guy who needs a better flight than the sketch says that he has left.
const DOUBT: u32 = 200;
/// More than any one move adds to a distance.
const BUCKETS: usize = 6 * CHEAT as usize;
const NOWHERE: u32 = u32::MAX;

pub struct Field<'a> {
    layout: &'a Layout<'a>,
    /// For each stance, twice the ticks to the target, plus 1 if the way there cheats.
    distances: Vec<u32>,
}

/// How far the guy is from a target. The better is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    pub cheats: bool,
    pub ticks: u32,
}

/// A distance, a spot's number and a phase.
type Seed = (u32, u32, u32);

impl<'a> Field<'a> {
    /// The distances to the nearest of `areas`, with the grid's locks as they are.
    pub fn new(layout: &'a Layout, areas: &[Area], budget: Budget) -> Result<Self, Limit> {
        let (grid, stride) = (&layout.site.grid, layout.standing() + 1);
        let spots = areas.iter().flat_map(|&area| grid.touching(area));
        let numbers = spots.map(|spot| layout.free_number(spot) as u32).filter(|&number| number != 0);
        let mut seeds: Vec<Seed> = numbers.flat_map(|it| (0..stride as u32).map(move |phase| (0, it, phase))).collect();
        let mut distances = spread(layout, &seeds, true, budget)?;
        if !layout.rides.is_empty() {
            // On his feet he can wait for a ride. In the air he can't, so go over the flights again without them.
            for number in 1..layout.spots.len() {
                let known = layout.beginnings(number).map(|phase| (distances[number * stride + phase], phase));
                seeds.extend(known.filter(|it| it.0 != NOWHERE).map(|(far, phase)| (far, number as u32, phase as u32)));
            }
            seeds.sort_unstable();
            distances = spread(layout, &seeds, false, budget)?;
        }
        Ok(Self { layout, distances })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.distances[..])
    }

    /// How far the guy is, if any way leads there.
    pub fn distance(&self, state: &GameState) -> Option<Distance> {
        let (Layout { site, arc, rides, .. }, guy) = (self.layout, state.guy());
        let gravity = i64::from(state.level().tuning().gravity);
        let (speed, feet) = (i64::from(guy.velocity.y.min(0)), guy.body().feet() - IVec2::Y);
        let rise = (speed * (speed - gravity) / (2 * gravity)).min(1 << 24) as i32;
        let phase = arc.phase(guy.velocity.y, (cell_of(feet).y - cell_of(feet - IVec2::Y * rise).y) as usize);
        let standing = self.layout.standing();
        let mut best = self.best_for(guy.body(), |spot, distances| {
            let holds = guy.grounded || guy.velocity.y <= 0 && site.grid.facts(spot) & LADDER != 0;
            let doubtful = distances[arc.entry(0)].saturating_add(2 * DOUBT);
            distances[phase].min(doubtful).min(if holds { distances[standing] } else { NOWHERE })
        });
        if !guy.grounded {
            // Half of the price of getting on is still to pay, so that he doesn't hop about on a ride.
            rides.landings(state, |body, ticks| {
                best = best
                    .min(self.best_for(body, |_, distances| distances[standing]).saturating_add(2 * ticks + BOARDING));
            });
        }
        (best != NOWHERE).then_some(Distance { ticks: best / 2, cheats: best % 2 == 1 })
    }

    /// The least distance by way of the two spots nearest to `body`. `choose` is given a spot and its distances.
    fn best_for(&self, body: Area, choose: impl Fn(usize, &[u32]) -> u32) -> u32 {
        let (layout, grid, stride) = (self.layout, &self.layout.site.grid, self.layout.standing() + 1);
        let left = body.centre().x - grid.block.x * TILE / 2;
        let spot = cell_of(ivec2(left, body.max.y - 1));
        let through = |column: i32| {
            let number = layout.number(ivec2(column, spot.y.min(grid.size.y - 1)));
            let aside = (left - column * TILE).unsigned_abs() * layout.column / TILE as u32;
            choose(layout.spots[number] as usize, &self.distances[number * stride..][..stride])
                .saturating_add(2 * aside)
        };
        through(spot.x).min(through(spot.x + 1))
    }
}

/// Dijkstra's method, backward from `seeds`, which are in order. The queue is a ring with a bucket for each distance.
fn spread(layout: &Layout, seeds: &[Seed], boards: bool, budget: Budget) -> Result<Vec<u32>, Limit> {
    let stride = layout.standing() + 1;
    let mut distances = vec![NOWHERE; layout.spots.len() * stride];
    let mut buckets: Vec<Vec<(u32, u32)>> = vec![Vec::new(); BUCKETS];
    let (mut seeds, mut now, mut furthest, mut count) = (seeds.iter().peekable(), 0, 0, 0);
    while (now <= furthest || seeds.peek().is_some()) && now < NOWHERE - BUCKETS as u32 {
        budget.poll_seldom(now as usize)?;
        while let Some(&(_, number, phase)) = seeds.next_if(|seed| seed.0 == now) {
            let known = &mut distances[number as usize * stride + phase as usize];
            if now < *known {
                *known = now;
                buckets[now as usize % BUCKETS].push((number, phase));
            }
        }
        while let Some((number, phase)) = buckets[now as usize % BUCKETS].pop() {
            if distances[number as usize * stride + phase as usize] != now {
                continue;
            }
            count += 1;
            budget.poll_seldom(count)?;
            layout.ways_into(number as usize, phase as usize, boards, |number, phase, ticks| {
                let distance = (now + 2 * ticks) | u32::from(ticks >= CHEAT);
                let known = &mut distances[number * stride + phase];
                if distance < *known {
                    (*known, furthest) = (distance, furthest.max(distance));
                    buckets[distance as usize % BUCKETS].push((number as u32, phase as u32));
                }
            });
        }
        now += 1;
    }
    Ok(distances)
}
