//! About how many ticks the guy is from a target, for each spot and each phase of a jump. It only steers the search.
//!
//! It knows that he can't fly, so it leads round ledges that are too high and gaps that are too wide. But it is a
//! sketch, and the real guy may do better. So it lets him *cheat* from spot to spot at a high price, and no place that
//! might lead to the target is ever without a distance.

use glam::{IVec2, ivec2};

use super::arc::{Arc, Move};
use super::grid::{AIDED, BLOCK, FREE, Facts, GROUND, LADDER, RIDE, SAFE_GROUND, SIDES, SPIKES, STEP, WALL};
use super::options::{Budget, Limit};
use super::reach::Reach;
use super::site::Site;
use crate::rules::{Area, Entity, TILE, cell_of};

/// With more distances than this to keep, the jump is left out and he is taken to fly.
const MOST_DISTANCES: usize = 12_000_000;
// In ticks.
const CHEAT: u32 = 60;
const ROW: u32 = 2;
const TAKE_OFF: u32 = 4;
const CLIMB: u32 = 6;
const WALL_JUMP: u32 = 16;
const BOARDING: u32 = 30;
const NEAR_SPIKES: u32 = 12;
/// More than twice any one cost.
const BUCKETS: usize = 512;
const NOWHERE: u32 = u32::MAX;
const STANDS: Facts = SAFE_GROUND | STEP | LADDER | RIDE;

/// The spots within the bound, numbered, with their neighbours. All the fields of a level share it.
pub struct Layout<'a> {
    site: &'a Site<'a>,
    arc: Arc,
    /// For each spot of the grid, its number here. 0 stands for all that are left out.
    numbers: Vec<u32>,
    spots: Vec<u32>,
    /// Ticks to run a tile.
    column: u32,
}

/// Twice the ticks to the target, plus 1 if the way there cheats, for each spot and phase. Standing is the last phase.
pub struct Field(Vec<u32>);

/// How far the guy is from a target.
#[derive(Clone, Copy)]
pub struct Distance {
    pub ticks: u32,
    pub cheats: bool,
}

impl Field {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

impl<'a> Layout<'a> {
    pub fn new(site: &'a Site, reach: &Reach) -> Self {
        let tuning = site.start.level().tuning();
        let (mut numbers, mut spots) = (vec![0; site.grid.len()], vec![0]);
        for spot in (0..site.grid.len()).filter(|&spot| reach.has(spot)) {
            numbers[spot] = spots.len() as u32;
            spots.push(spot as u32);
        }
        let bounce = site.aids.bounces.values().max().map_or(0, |&height| tuning.launch_speed(height + TILE / 2));
        let arc = Some(Arc::new(tuning, bounce.max(tuning.jump_speed)));
        let arc = arc.filter(|arc| (arc.moves.len() + 1) * spots.len() <= MOST_DISTANCES).unwrap_or_default();
        Self { site, arc, numbers, spots, column: ((TILE / tuning.run_speed) as u32).clamp(1, CHEAT) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.numbers[..]) + size_of_val(&self.spots[..])
    }

    #[inline]
    fn number(&self, spot: IVec2) -> usize {
        self.site.grid.index(spot).map_or(0, |index| self.numbers[index] as usize)
    }

    /// The distances to the nearest of `areas`, with the grid's locks as they are: Dijkstra's method, backward.
    pub fn field(&self, areas: &[Area], budget: Budget) -> Result<Field, Limit> {
        let (grid, stride) = (&self.site.grid, self.arc.moves.len() + 1);
        let mut distances = vec![NOWHERE; self.spots.len() * stride];
        let mut buckets: Vec<Vec<(u32, u32)>> = vec![Vec::new(); BUCKETS];
        for spot in areas.iter().flat_map(|&area| grid.with_feet(area, area.min.y + 1, area.max.y + grid.body.y - 1)) {
            let number = self.numbers[spot];
            if number != 0 && grid.facts(spot) & FREE != 0 && distances[number as usize * stride] != 0 {
                distances[number as usize * stride..][..stride].fill(0);
                buckets[0].extend((0..stride as u32).map(|phase| (number, phase)));
            }
        }
        let tuning = self.site.start.level().tuning();
        let jump = self.arc.entry((tuning.held_jump(tuning.jump_speed).0 / i64::from(TILE)) as usize);
        let (mut now, mut furthest, mut count) = (0, 0, 0);
        while now <= furthest {
            while let Some((number, phase)) = buckets[now as usize % BUCKETS].pop() {
                if distances[number as usize * stride + phase as usize] != now {
                    continue;
                }
                count += 1;
                budget.poll_seldom(count)?;
                self.ways_into(number as usize, phase as usize, jump, |number, phase, ticks| {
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
        Ok(Field(distances))
    }

    /// Calls `from` with each spot and phase that leads to this one, and the ticks that it takes.
    #[inline]
    fn ways_into(&self, number: usize, phase: usize, jump: usize, mut from: impl FnMut(usize, usize, u32)) {
        let (Site { grid, aids, .. }, arc) = (self.site, &self.arc);
        let (index, standing, apex) = (self.spots[number] as usize, arc.moves.len(), arc.entry(0));
        let (spot, here) = (grid.spot(index), grid.facts(index));
        let beside = |side: IVec2| {
            let index = grid.free(spot + side)?;
            (self.numbers[index] != 0).then(|| (self.numbers[index] as usize, grid.facts(index)))
        };
        let danger = if here & SPIKES != 0 { NEAR_SPIKES } else { 0 };
        // A block gives way only under his feet.
        let toll = danger + if here & BLOCK != 0 { CHEAT } else { 0 };

        if phase == apex {
            let ticks = if arc.moves.is_empty() { self.column + danger } else { CHEAT + toll };
            SIDES.into_iter().filter_map(beside).for_each(|(other, _)| from(other, apex, ticks));
            if let Some((above, facts)) = beside(IVec2::NEG_Y)
                && facts & STANDS != 0
            {
                from(above, standing, TAKE_OFF + danger + if here & BLOCK != 0 { BOARDING } else { 0 });
            }
        }
        let falling = || (apex..standing).filter(|&phase| arc.moves[phase] == Move::Down);
        if phase == standing {
            let landing = if here & (SAFE_GROUND | STEP | LADDER) != 0 { 0 } else { BOARDING };
            falling().filter(|_| here & STANDS != 0).for_each(|phase| from(number, phase, landing));
            for side in SIDES {
                match beside(side) {
                    Some((other, facts)) if side.y == 0 && here & STANDS != 0 && facts & STANDS != 0 => {
                        from(other, standing, self.column + toll + if facts & RIDE == 0 { landing } else { 0 });
                    }
                    Some((other, facts)) if facts & here & (LADDER | RIDE) != 0 => from(other, standing, CLIMB),
                    _ => {}
                }
            }
            return;
        }
        if phase == jump && here & STANDS != 0 {
            from(number, standing, if here & (SAFE_GROUND | STEP) != 0 { TAKE_OFF } else { WALL_JUMP });
        }
        if phase == jump && here & WALL != 0 {
            falling().for_each(|phase| from(number, phase, WALL_JUMP));
        }
        if here & AIDED != 0
            && let Some(height) = aids.bounces.get(&index)
            && phase == arc.entry(((height + TILE / 2) / TILE) as usize)
        {
            falling().chain([standing]).for_each(|phase| from(number, phase, TAKE_OFF));
        }
        for before in phase.checked_sub(1).into_iter().chain((phase == arc.repeat).then(|| standing - 1)) {
            match arc.moves[before] {
                Move::Up => {
                    from(number, before, 0);
                    beside(IVec2::Y).into_iter().for_each(|(below, _)| from(below, before, ROW + toll));
                }
                Move::Across => {
                    from(number, before, 0);
                    let sides = [IVec2::NEG_X, IVec2::X].into_iter().filter_map(beside);
                    sides.for_each(|(other, _)| from(other, before, self.column + toll));
                }
                Move::Down => {
                    let above = beside(IVec2::NEG_Y).filter(|(_, facts)| facts & (GROUND | STEP) == 0);
                    above.into_iter().for_each(|(above, _)| from(above, before, ROW + danger));
                }
            }
        }
    }

    /// How far `guy` is from the target of `field`, if any way leads there.
    pub fn distance(&self, field: &Field, guy: &Entity) -> Option<Distance> {
        let (grid, tuning, arc) = (&self.site.grid, self.site.start.level().tuning(), &self.arc);
        let (standing, feet) = (arc.moves.len(), guy.body().max.y);
        let speed = i64::from(guy.velocity.y.min(0));
        let rise = (speed * (speed - i64::from(tuning.gravity)) / i64::from(2 * tuning.gravity)).min(1 << 24) as i32;
        // From where he would be in the middle of a spot.
        let corner = ivec2(guy.position.x - (grid.block.x * TILE - grid.body.x) / 2, feet - 1);
        let spot = cell_of(corner);
        let phase = arc.phase(guy.velocity.y, (spot.y - cell_of(corner - IVec2::Y * rise).y) as usize);
        let through = |column: i32| {
            let number = self.number(ivec2(column, spot.y.min(grid.size.y - 1)));
            let distances = &field.0[number * (standing + 1)..][..=standing];
            let holds = guy.grounded || guy.velocity.y <= 0 && grid.facts(self.spots[number] as usize) & LADDER != 0;
            let cheating = distances[arc.entry(0)].saturating_add(2 * CHEAT) | 1;
            let best = distances[phase].min(cheating).min(if holds { distances[standing] } else { NOWHERE });
            let aside = (corner.x - column * TILE).unsigned_abs() * self.column / TILE as u32;
            (best != NOWHERE).then(|| Distance { ticks: best / 2 + aside, cheats: best % 2 == 1 })
        };
        [spot.x, spot.x + 1].into_iter().filter_map(through).min_by_key(|distance| distance.ticks)
    }
}
