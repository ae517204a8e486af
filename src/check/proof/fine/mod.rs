//! A second, tighter flood, tick by tick. It knows what the coarse one doesn't: spikes, ceilings, and a jump's length to
//! a pixel or two.
//!
//! For each [`FlightStage`] and each lane it holds the heights that his feet can have. A tick spreads them across, then moves
//! them down, as the guy himself is moved, and keeps those at which he lives. It stays sound since:
//!
//! 1. Heights are exact, and a lane holds all that any x in it can do.
//! 2. It forgives all that he is forgiven: a gap in a wall, a ledge that a dash clips, a corner above his head.
//! 3. It knows only whole tiles. A spot near anything else that can move or stop him is *helped*: once he can touch it he
//!    may be anywhere in it, at any speed that the level can give, and only the coarse bound holds him.

mod lanes;
mod spans;
mod stages;

use glam::{IVec2, ivec2};

use super::bound::{FOOTING, HEAD_ABOVE, LEANED_INTO, REACHED, ReachableSet};
use super::flight::MovementLimits;
use super::flood::{Entrance, Flooding, launch_from_tiles};
use super::grid::{AIDED, BELT, LADDER, STEEP, SWIM, SpotGrid, WALL};
use super::launches::Launches;
use crate::check::budget::Budget;
use crate::check::options::Limit;
use crate::rules::{Area, MAX_STEP_HEIGHT, TILE, cell_of};
use lanes::{Lanes, feet_in};
use spans::{Span, Spans};
use stages::{FlightStage, Stages};

/// A larger level is left to the coarse flood.
const MOST_SPOTS: usize = 400_000;
/// Where the search has a limit of states, this may move so many spans for each, and at least so many in all.
const WORK: (u64, u64) = (20, 100_000);

pub struct Fine<'a> {
    bound: ReachableSet,
    coarse: ReachableSet,
    grid: &'a SpotGrid<'a>,
    envelope: &'a MovementLimits,
    launches: &'a Launches,
    stages: &'a Stages,
    lanes: &'a Lanes,
    width: i32,
    budget: Budget<'a>,
    /// By stage and lane, all that is known; and by stage, what of that is yet to be moved on.
    seen: Vec<Vec<Spans>>,
    fresh: Vec<Vec<(usize, Span)>>,
    /// By strip, all that his feet have passed through.
    swept: Vec<Spans>,
    /// By lane, the floors that he has stood on.
    stood: Vec<Spans>,
    /// Lanes and floors to take off from, and helped spots, once every flight so far has ended.
    landings: Vec<(usize, i32)>,
    helped: Vec<IVec2>,
    is_near_a_solid: Vec<bool>,
    work: u64,
    bytes: usize,
}

/// Gives `flood` a fine flood within `coarse`, with so many lanes to a tick's run. Where none can be made, the coarse
/// bound stands.
pub fn within(
    coarse: ReachableSet,
    (grid, envelope, launches): (&SpotGrid, &MovementLimits, &Launches),
    lanes_to_a_stride: i32,
    budget: Budget,
    flood: impl FnOnce(Fine) -> Result<ReachableSet, Limit>,
) -> Result<ReachableSet, Limit> {
    let suits = grid.len() <= MOST_SPOTS && !envelope.reach.survives_harm;
    let Some(stages) = suits.then(|| Stages::new(envelope)).flatten() else { return Ok(coarse) };
    let width = (envelope.run + lanes_to_a_stride - 1) / lanes_to_a_stride;
    let width = width.clamp(TILE / 64, TILE / 4);
    let lanes = Lanes::new(grid, &coarse, width, budget)?;
    let mut is_near_a_solid = vec![false; grid.len()];
    for range in &launches.solids {
        budget.poll()?;
        let near = range.grown(ivec2(envelope.tuning.corner_correction, MAX_STEP_HEIGHT) + 1);
        grid.touching(near).for_each(|spot| is_near_a_solid[spot] = true);
    }
    flood(Fine {
        bound: ReachableSet::new(grid, coarse.shut_locks.clone(), coarse.power),
        seen: vec![Vec::new(); stages.all.len()],
        fresh: vec![Vec::new(); stages.all.len()],
        swept: vec![Spans::default(); lanes.strips.len()],
        stood: vec![Spans::default(); lanes.all.len()],
        landings: Vec::new(),
        helped: Vec::new(),
        stages: &stages,
        lanes: &lanes,
        work: 0,
        bytes: 0,
        coarse,
        grid,
        envelope,
        launches,
        width,
        budget,
        is_near_a_solid,
    })
}

impl Flooding for Fine<'_> {
    fn bound(&mut self) -> &mut ReachableSet {
        &mut self.bound
    }

    fn enter(&mut self, entrance: Entrance) -> Result<(), Limit> {
        let (grid, stages) = (self.grid, self.stages);
        match entrance {
            Entrance::AtRest(body) | Entrance::Midway(body) => {
                let (lane, feet) = (self.lanes.at(body.min.x), Span::new(body.max.y, body.max.y));
                let resting = std::slice::from_ref(&stages.resting);
                let first = if matches!(entrance, Entrance::AtRest(_)) { resting } else { &stages.helped };
                first.iter().for_each(|&stage| self.add(stage, lane, feet));
                // He may be on spikes, and still have this tick.
                self.landings.extend(self.lanes.strip(lane).floors_in(feet).map(|floor| (lane, floor)));
            }
            Entrance::Touching(area) => {
                self.helped.extend(
                    grid.touching(area).map(|spot| grid.spot(spot)).filter(|&it| grid.free_index(it).is_some()),
                );
            }
        }
        let mut moved = vec![Spans::default(); self.lanes.all.len()];
        loop {
            while let Some(stage) = self.fresh.iter().position(|fresh| !fresh.is_empty()) {
                self.tick(stage, &mut moved)?;
            }
            if self.landings.is_empty() && self.helped.is_empty() {
                return Ok(());
            }
            for (lane, floor) in std::mem::take(&mut self.landings) {
                let is_one_way = self.lanes.strip(lane).free.round(floor + 1).is_some();
                let first = stages.standing.iter().chain(is_one_way.then_some(&stages.dropping));
                first.for_each(|&stage| self.add(stage, lane, Span::new(floor, floor)));
            }
            std::mem::take(&mut self.helped).into_iter().for_each(|spot| self.be_helped(spot));
        }
    }
}

impl Fine<'_> {
    #[inline(always)]
    fn add(&mut self, stage: usize, lane: usize, span: Span) {
        let (seen, fresh) = (&mut self.seen[stage], &mut self.fresh[stage]);
        if seen.is_empty() {
            seen.resize(self.lanes.all.len(), Spans::default());
            self.bytes += size_of_val(&seen[..]);
        }
        seen[lane].learn(span, |new| fresh.push((lane, new)));
    }

    /// Moves all that is fresh in one stage on by a tick. `moved` is empty, and is left so.
    fn tick(&mut self, number: usize, moved: &mut [Spans]) -> Result<(), Limit> {
        let (stage, fresh) = (&self.stages.all[number], std::mem::take(&mut self.fresh[number]));
        self.work += fresh.len() as u64;
        self.budget.allows(self.work.saturating_sub(WORK.1) / WORK.0, self.bytes * 2)?;
        let (mut touched, mut edges) = (Vec::with_capacity(fresh.len()), Vec::new());
        for (lane, span) in fresh {
            touched.extend(moved[lane].is_empty().then_some(lane));
            moved[lane].add(span);
        }
        for &lane in &touched {
            for span in moved[lane].iter() {
                stage.others.iter().for_each(|&other| self.add(other, lane, span));
                // What the next lane has too goes further from there.
                for (way, next) in [(-1, lane.wrapping_sub(1)), (1, lane + 1)] {
                    moved
                        .get(next)
                        .into_iter()
                        .for_each(|next| next.outside(span, |part| edges.push((lane, part, way))));
                }
            }
        }
        let stride = (stage.across + self.width - 1) / self.width;
        for (lane, span, way) in edges {
            let last = self.lanes.all[lane].number + way as i32 * stride;
            self.go_across(stage, (lane, span), way, last, &mut |lane, span| {
                touched.extend(moved[lane].is_empty().then_some(lane));
                moved[lane].add(span);
            });
        }
        for lane in touched {
            moved[lane].iter().for_each(|span| self.go_down(stage, lane, span));
            moved[lane].clear();
        }
        Ok(())
    }

    /// Calls `arrive` with all that lies one `way` from a span, up to the lanes of the `last` number.
    fn go_across(
        &self,
        stage: &FlightStage,
        (from, span): (usize, Span),
        way: isize,
        last: i32,
        arrive: &mut impl FnMut(usize, Span),
    ) {
        let (lanes, mut before) = (self.lanes, from);
        for lane in lanes.beyond(from, way).take_while(|&lane| (last - lanes.all[lane].number) * way as i32 >= 0) {
            let (here, there) = (lanes.strip(std::mem::replace(&mut before, lane)), lanes.strip(lane));
            if std::ptr::eq(here, there) || there.free.round(span.top).is_some_and(|free| free.has(span.bottom)) {
                arrive(lane, span);
                continue;
            }
            let mut go_on = |span| {
                arrive(lane, span);
                self.go_across(stage, (lane, span), way, last, arrive);
            };
            there.free.inside(span).for_each(&mut go_on);
            there.free.outside(span, |blocked| {
                let forgiven = Span::new(blocked.top - stage.step, blocked.bottom + stage.down.1.max(0));
                let forgiven = here.free.round(blocked.top).and_then(|room| room.within(forgiven));
                forgiven
                    .into_iter()
                    .flat_map(|it| there.floors_in(it))
                    .for_each(|floor| go_on(Span::new(floor, floor)));
            });
            return;
        }
    }

    fn go_down(&mut self, stage: &FlightStage, lane: usize, span: Span) {
        let (strip, (least, most)) = (self.lanes.strip(lane), stage.down);
        let Some(room) = strip.free.round(span.top) else { return };
        let swept = Span::new(span.top + least.min(0), span.bottom + most.max(0)).within(room).unwrap_or(span);
        self.sweep(lane, swept);
        if most >= 0 {
            strip.floors_in(swept).for_each(|floor| self.land(lane, floor));
        }
        let end = Span::new(span.top + least, span.bottom + most);
        if let Some(end) = end.within(room) {
            for span in strip.safe.inside(end) {
                self.add(stage.next, lane, span);
            }
        }
        if end.top < room.top {
            [-1, 1].into_iter().for_each(|way| self.go_round(stage, lane, way, room.top, end));
        }
    }

    /// Slides him along a `ceiling` to its corner, if that is near, and on up to where his rise would `end`.
    fn go_round(&mut self, stage: &FlightStage, from: usize, way: isize, ceiling: i32, end: Span) {
        let lanes = self.lanes;
        let is_near = |lane: &usize| {
            let (first, last) = (from.min(*lane), from.max(*lane));
            lanes.all[last].left - lanes.all[first + 1].left < self.envelope.tuning.corner_correction
        };
        let mut rooms = lanes
            .beyond(from, way)
            .take_while(is_near)
            .map_while(|it| Some((it, lanes.strip(it).free.round(ceiling)?)));
        let Some((corner, room)) = rooms.find(|(_, room)| room.top < ceiling) else { return };
        let top = end.top.max(room.top);
        for lane in lanes.beyond(from, way).take(corner.abs_diff(from)) {
            self.sweep(lane, Span::new(if lane == corner { top } else { ceiling }, ceiling));
        }
        let end = Span::new(top, end.bottom.clamp(top, ceiling));
        lanes.strip(corner).safe.inside(end).for_each(|span| self.add(stage.next, corner, span));
    }

    /// From where he lands he can walk the whole floor.
    fn land(&mut self, from: usize, floor: i32) {
        let (lanes, feet) = (self.lanes, Span::new(floor, floor));
        let stands = |&lane: &usize| {
            lanes.strip(lane).safe.round(floor).is_some() && lanes.strip(lane).floors_in(feet).next().is_some()
        };
        if self.stood[from].round(floor).is_some() || !stands(&from) {
            return;
        }
        let beside = [-1, 1].into_iter().flat_map(|way| lanes.beyond(from, way).take_while(stands));
        for lane in beside.chain([from]) {
            self.stood[lane].add(feet);
            self.landings.push((lane, floor));
            let spots = lanes.strip(lane).spots.clone().map(|column| ivec2(column, floor / TILE - 1));
            for spot in spots.filter_map(|spot| self.grid.index(spot)).filter(|&spot| self.coarse.is_footing(spot)) {
                self.bound.marks[spot] |= FOOTING;
            }
        }
    }

    /// Marks the spots that he covers as his feet pass through `span`.
    #[inline]
    fn sweep(&mut self, lane: usize, span: Span) {
        let swept = &mut self.swept[self.lanes.all[lane].strip];
        if !swept.round(span.top).is_some_and(|known| known.has(span.bottom)) {
            swept.add(span);
            self.mark(lane, span);
        }
    }

    fn mark(&mut self, lane: usize, span: Span) {
        let (grid, row_of) = (self.grid, |feet: i32| cell_of(IVec2::splat(feet - 1)).y.min(self.grid.size.y - 1));
        for row in row_of(span.top)..=row_of(span.bottom) {
            let has_head_above = span.top - grid.body.y < (row - grid.spot_size.y + 1) * TILE;
            let marks = REACHED | LEANED_INTO | if has_head_above { HEAD_ABOVE } else { 0 };
            for spot in self.lanes.strip(lane).spots.clone().filter_map(|column| grid.index(ivec2(column, row))) {
                let is_new = !self.bound.is_touched(spot) && self.coarse.is_touched(spot);
                self.bound.marks[spot] |= self.coarse.marks[spot] & marks;
                self.bound.count += usize::from(is_new);
                if is_new && self.is_helped(spot) {
                    self.bound.marks[spot] |= if self.coarse.is_footing(spot) { FOOTING } else { 0 };
                    self.helped.push(grid.spot(spot));
                }
            }
        }
    }

    fn is_helped(&self, spot: usize) -> bool {
        let (grid, terrain) = (self.grid, self.grid.terrain);
        let near = Area::new((grid.spot(spot) - ivec2(0, grid.spot_size.y - 1)) * TILE, grid.spot_size * TILE)
            .grown(IVec2::splat(TILE));
        grid.facts(spot) & (LADDER | WALL | SWIM | BELT | STEEP) != 0
            || grid.facts(spot) & AIDED != 0 && self.launches.at(spot).is_some()
            || self.is_near_a_solid[spot]
            || terrain.has_shaped_ground(near)
            || near.cells().any(|cell| terrain.material(cell) != 0)
    }

    fn be_helped(&mut self, spot: IVec2) {
        let (grid, lanes, stages, row) = (self.grid, self.lanes, self.stages, feet_in(spot.y, self.grid));
        let launches = grid
            .index(spot)
            .into_iter()
            .flat_map(|it| [self.launches.at(it), launch_from_tiles(grid, self.envelope, it)]);
        let highest = launches.flatten().map(|launch| launch.feet).fold(row.top, i32::min) - MAX_STEP_HEIGHT - 1;
        let near = lanes.at((spot.x - 1) * TILE)..=lanes.at((spot.x + 1) * TILE);
        for lane in near.filter(|&lane| lanes.strip(lane).spots.contains(&spot.x)) {
            let within = lanes.strip(lane).free.inside(Span::new(highest, row.bottom));
            for span in within.filter(|span| span.bottom >= row.top) {
                stages.helped.iter().for_each(|&stage| self.add(stage, lane, span));
            }
        }
    }
}
