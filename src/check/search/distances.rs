//! A distance field: about how many ticks the guy is from a target, in each stance of a [`Graph`].

use std::rc::Rc;

use glam::{IVec2, ivec2};

use super::graph::{BOARDING, CHEAT, Graph, HOLD, Offers, WATER};
use crate::check::budget::Budget;
use crate::check::options::Limit;
use crate::rules::{Area, GameState, TILE, cell_of};

/// The ticks added for a guy who needs a better flight than the sketch says that he has left.
const DOUBT: u32 = 200;
/// More than any one move adds to a distance.
const BUCKETS: usize = 6 * CHEAT as usize;
const NOWHERE: u32 = u32::MAX;

pub struct DistanceField<'a> {
    graph: Rc<Graph<'a>>,
    /// For each stance, twice the ticks to the target, plus 1 if the way there cheats.
    distances: Vec<u32>,
}

/// How far the guy is from a target. The better is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    pub cheats: bool,
    pub ticks: u32,
}

impl Distance {
    fn of(packed: u32) -> Option<Self> {
        (packed != NOWHERE).then_some(Self { ticks: packed / 2, cheats: packed % 2 == 1 })
    }
}

/// A distance, a place's number and a stage.
type Seed = (u32, u32, u32);

impl<'a> DistanceField<'a> {
    /// The distances to the nearest of `areas`.
    pub fn new(graph: &Rc<Graph<'a>>, areas: &[Area], budget: Budget) -> Result<Self, Limit> {
        let (places, stride) = (graph.places, graph.standing() + 1);
        budget.allows_bytes(places.bytes() + graph.bytes() + graph.offers.len() * stride * size_of::<u32>())?;
        let spots = areas.iter().flat_map(|&area| places.prover.grid.touching(area));
        let numbers = spots.map(|spot| places.waypoint_of_spot(spot) as u32).filter(|&number| number != 0);
        let mut seeds: Vec<Seed> = numbers.flat_map(|it| (0..stride as u32).map(move |stage| (0, it, stage))).collect();
        let mut distances = spread(graph, &seeds, true, budget)?;
        if !places.timetable.movers.is_empty() {
            // On his feet he can wait for a ride. In the air he can't, so go over the flights again without them.
            for number in 1..places.waypoints.len() {
                let known = graph.beginnings(number).map(|stage| (distances[number * stride + stage], stage));
                seeds.extend(known.filter(|it| it.0 != NOWHERE).map(|(far, stage)| (far, number as u32, stage as u32)));
            }
            seeds.sort_unstable();
            distances = spread(graph, &seeds, false, budget)?;
        }
        Ok(Self { graph: graph.clone(), distances })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.distances[..]) + self.graph.bytes()
    }

    /// How far the guy is, if any way leads there.
    pub fn distance(&self, state: &GameState) -> Option<Distance> {
        let (graph, jump, guy) = (&*self.graph, &self.graph.jump, state.guy());
        let gravity = i64::from(state.tuning().gravity);
        let (speed, feet) = (i64::from(guy.velocity.y.min(0)), guy.body().feet() - IVec2::Y);
        let (leaps, all_their_rise) = (i64::from(jump.leaps.0), i64::from(jump.leaps.1));
        let leaps_rise = (all_their_rise * (leaps - i64::from(state.memory.spent_air_moves())).max(0))
            .checked_div(leaps)
            .unwrap_or(0);
        let rise = (speed * (speed - gravity) / (2 * gravity) + leaps_rise).min(1 << 24) as i32;
        let stage = jump.stage(guy.velocity.y, (cell_of(feet).y - cell_of(feet - IVec2::Y * rise).y) as usize);
        let standing = graph.standing();
        let mut best = self.best_for(guy.body(), |offers, distances| {
            let holds = guy.grounded || offers & WATER != 0 || guy.velocity.y <= 0 && offers & HOLD != 0;
            let doubtful = distances[jump.entry(0)].saturating_add(2 * DOUBT);
            distances[stage].min(doubtful).min(if holds { distances[standing] } else { NOWHERE })
        });
        if !guy.grounded {
            // Half of the price of getting on is still to pay, so that he doesn't hop about on a ride.
            graph.places.timetable.landings(state, |body, ticks| {
                best = best
                    .min(self.best_for(body, |_, distances| distances[standing]).saturating_add(2 * ticks + BOARDING));
            });
        }
        Distance::of(best)
    }

    /// How far he would be if he could jump from `body`.
    pub fn with_a_jump(&self, body: Area) -> Option<Distance> {
        Distance::of(self.best_for(body, |_, distances| distances[self.graph.take_off]))
    }

    /// The least distance by way of the two places nearest to `body`. `choose` is given a place's offers and distances.
    fn best_for(&self, body: Area, choose: impl Fn(Offers, &[u32]) -> u32) -> u32 {
        let (graph, grid, stride) = (&*self.graph, &self.graph.places.prover.grid, self.graph.standing() + 1);
        let left = body.centre().x - grid.spot_size.x * TILE / 2;
        let spot = cell_of(ivec2(left, body.max.y - 1));
        let through = |column: i32| {
            let number = graph.places.waypoint_at(ivec2(column, spot.y.min(grid.size.y - 1)));
            let aside = (left - column * TILE).unsigned_abs() * graph.column / TILE as u32;
            choose(graph.offers[number], &self.distances[number * stride..][..stride]).saturating_add(2 * aside)
        };
        through(spot.x).min(through(spot.x + 1))
    }
}

/// Dijkstra's method, backward from `seeds`, which are in order. The queue is a ring with a bucket for each distance.
fn spread(graph: &Graph, seeds: &[Seed], boards: bool, budget: Budget) -> Result<Vec<u32>, Limit> {
    let stride = graph.standing() + 1;
    let mut distances = vec![NOWHERE; graph.offers.len() * stride];
    let mut buckets: Vec<Vec<(u32, u32)>> = vec![Vec::new(); BUCKETS];
    let (mut seeds, mut now, mut furthest, mut count) = (seeds.iter().peekable(), 0, 0, 0);
    while (now <= furthest || seeds.peek().is_some()) && now < NOWHERE - BUCKETS as u32 {
        budget.poll_occasionally(now as usize)?;
        while let Some(&(_, number, stage)) = seeds.next_if(|seed| seed.0 == now) {
            let known = &mut distances[number as usize * stride + stage as usize];
            if now < *known {
                *known = now;
                buckets[now as usize % BUCKETS].push((number, stage));
            }
        }
        while let Some((number, stage)) = buckets[now as usize % BUCKETS].pop() {
            if distances[number as usize * stride + stage as usize] != now {
                continue;
            }
            count += 1;
            budget.poll_occasionally(count)?;
            graph.ways_into(number as usize, stage as usize, boards, |number, stage, ticks| {
                let distance = (now + 2 * ticks) | u32::from(ticks >= CHEAT);
                let known = &mut distances[number * stride + stage];
                if distance < *known {
                    (*known, furthest) = (distance, furthest.max(distance));
                    buckets[distance as usize % BUCKETS].push((number as u32, stage as u32));
                }
            });
        }
        now += 1;
    }
    Ok(distances)
}
