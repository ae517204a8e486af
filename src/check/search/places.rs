//! The spots within the bound, numbered, and what entities are likely to offer at each. Every graph of a level shares it.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use super::jump::burst;
use super::timetable::Timetable;
use crate::check::budget::Budget;
use crate::check::declared::{moving_axes, solids_with_ranges};
use crate::check::options::Limit;
use crate::check::proof::flight::MovementLimits;
use crate::check::proof::roaming::walked;
use crate::check::proof::{Prover, ReachableSet, SearchGrid};
use crate::rules::{Aid, Area, Axis, Id, Passing, Range, TILE};

/// The most spots that are marked for one solid.
const MOST_SPOTS: usize = 100_000;
/// How many spots further than a run went a search for one like it may go.
const LEEWAY: i32 = 12;
/// The memory that a place needs here and in one graph.
const BYTES_PER_PLACE: usize = size_of::<Waypoint>() + 20;

#[derive(Clone, Copy, Default)]
pub struct Waypoint {
    /// Its index in the grid.
    pub spot: u32,
    /// The top of a solid entity that stays still.
    pub is_step: bool,
    /// In a still solid that may give way.
    pub is_block: bool,
    /// In something that he should keep clear of.
    pub is_avoided: bool,
    /// A moving solid whose top may pass here.
    pub ride: Option<Id>,
    /// How high he is likely to be bounced from here.
    pub bounce: Option<i32>,
}

#[derive(Clone)]
pub struct WaypointMap<'a> {
    pub prover: &'a Prover<'a>,
    pub grid: Rc<SearchGrid<'a>>,
    pub timetable: Rc<Timetable>,
    /// By number. 0 stands for all that are left out.
    pub waypoints: Vec<Waypoint>,
    /// For each place that he is warped or thrown to, those that he comes from.
    pub links: FxHashMap<usize, Vec<usize>>,
    /// What a run must not touch.
    pub avoided: Vec<Area>,
    /// For each spot of a box of the grid, its number; and that box's first spot and its size.
    numbers: Vec<u32>,
    window: [IVec2; 2],
}

impl<'a> WaypointMap<'a> {
    pub fn new(proof: &'a Prover, bound: &ReachableSet, budget: Budget) -> Result<Self, Limit> {
        budget.allows_spots(bound.spot_count())?;
        budget.allows_bytes(Prover::bytes(proof.start.level()) + bound.spot_count() * BYTES_PER_PLACE)?;
        let (mut numbers, mut all) = (vec![0; proof.grid.len()], vec![Waypoint::default()]);
        for spot in (0..proof.grid.len()).filter(|&spot| bound.contains(spot)) {
            numbers[spot] = all.len() as u32;
            all.push(Waypoint { spot: spot as u32, ..Waypoint::default() });
        }
        let timetable =
            Timetable::new(proof.start, burst(&MovementLimits::as_far_as_declared(proof.start.level(), bound.power)));
        let (timetable, (links, avoided)) = (Rc::new(timetable), Default::default());
        let grid = Rc::new(SearchGrid::new(proof));
        let mut places = Self {
            prover: proof,
            grid,
            timetable,
            waypoints: all,
            links,
            avoided,
            numbers,
            window: [IVec2::ZERO, proof.grid.size],
        };
        places.mark_solids(budget)?;
        places.mark_aids(budget)?;
        places.waypoints[0] = Waypoint::default();
        Ok(places)
    }

    /// The same, for a search that keeps clear of some boxes.
    pub fn avoiding(&self, avoided: Vec<Area>) -> Self {
        let mut places = self.clone();
        for &area in &avoided {
            places.mark(self.prover.grid.overlapping(area), |place| place.is_avoided = true);
        }
        Self { avoided, ..places }
    }

    /// Only those round some `bodies`, so that a short search costs the same in a level of any size.
    pub fn cropped_around(&self, bodies: impl Iterator<Item = Area>) -> Self {
        let (first, last) = bodies.reduce(Area::union).unwrap_or_default().cell_span();
        let [first, last] = [first - LEEWAY, last + LEEWAY].map(|it| it.clamp(IVec2::ZERO, self.prover.grid.size - 1));
        let (mut numbers, mut all) = (Vec::new(), vec![Waypoint::default()]);
        for spot in Area::of_cell(first).union(Area::of_cell(last)).cells() {
            let place = Some(self.waypoint_at(spot)).filter(|&number| number != 0).map(|number| self.waypoints[number]);
            numbers.push(place.map_or(0, |_| all.len() as u32));
            all.extend(place);
        }
        let (timetable, avoided, window) = (self.timetable.clone(), self.avoided.clone(), [first, last - first + 1]);
        let mut near = Self {
            prover: self.prover,
            grid: self.grid.clone(),
            timetable,
            waypoints: all,
            links: FxHashMap::default(),
            avoided,
            numbers,
            window,
        };
        let renumbered =
            |&number: &usize| Some(near.waypoint_of_spot(self.waypoints[number].spot as usize)).filter(|&it| it != 0);
        let link =
            |(to, from): (&usize, &Vec<usize>)| Some((renumbered(to)?, from.iter().filter_map(renumbered).collect()));
        near.links = self.links.iter().filter_map(link).collect();
        near
    }

    pub fn bytes(&self) -> usize {
        self.numbers.len() * (size_of::<u32>() + size_of::<u16>()) + size_of_val(&self.waypoints[..])
    }

    #[inline]
    pub fn waypoint_of_spot(&self, index: usize) -> usize {
        self.waypoint_at(self.prover.grid.spot(index))
    }

    #[inline]
    pub fn waypoint_at(&self, spot: IVec2) -> usize {
        let (place, size) = (spot - self.window[0], self.window[1]);
        let is_inside = place.as_uvec2().cmplt(size.as_uvec2()).all();
        if is_inside { self.numbers[(place.y * size.x + place.x) as usize] as usize } else { 0 }
    }

    fn mark(&mut self, spots: impl Iterator<Item = usize>, change: impl Fn(&mut Waypoint)) {
        spots.take(MOST_SPOTS).for_each(|spot| change(&mut self.waypoints[self.numbers[spot] as usize]));
    }

    fn mark_solids(&mut self, budget: Budget) -> Result<(), Limit> {
        let (start, grid) = (self.prover.start, &self.prover.grid);
        for (part, range) in solids_with_ranges(start.level()).filter(|&(part, range)| !moving_axes(part, range).any())
        {
            if part.declared.needs_tag.is_none() && part.declared.needs_coins == 0 {
                budget.poll()?;
                self.mark(grid.with_feet(range, range.min.y, range.min.y), |place| place.is_step = true);
                self.mark(grid.overlapping(range), |place| place.is_block = true);
            }
        }
        for index in 0..self.timetable.movers.len() {
            budget.poll()?;
            let mover = &self.timetable.movers[index];
            let (id, size) = (mover.id, start.entity(mover.id).size);
            let swept = |ends: &[IVec2]| Area::new(ends[0], size).union(Area::new(ends[1], size));
            let areas = self
                .timetable
                .track(mover, start)
                .map_or(vec![mover.range], |track| track.windows(2).map(swept).collect());
            for area in areas {
                self.mark(grid.with_feet(area, area.min.y, area.max.y - size.y), |place| place.ride = Some(id));
            }
        }
        Ok(())
    }

    fn mark_aids(&mut self, budget: Budget) -> Result<(), Limit> {
        let (start, grid, tuning) = (self.prover.start, &self.prover.grid, self.prover.start.tuning());
        let mut walkers: BTreeMap<(i32, [i32; 2]), Vec<Area>> = BTreeMap::new();
        let bounces = |height: i32| move |place: &mut Waypoint| place.bounce = place.bounce.max(Some(height));
        for (count, part) in start.level().parts().iter().enumerate() {
            budget.poll_occasionally(64 * count + 63)?;
            let body = start.entity(part.entity.id).body();
            match (part.declared.aid, part.declared.range) {
                (Aid::Lift(height), Range::Walks) => {
                    walkers.entry((height, body.size().into())).or_default().push(body)
                }
                (Aid::Lift(height), Range::Within(range)) => self.mark(grid.overlapping(range), bounces(height)),
                (Aid::Refill, Range::Within(range)) => self.mark(grid.overlapping(range), bounces(0)),
                (Aid::Warp(offset), Range::Within(range)) => self.link(range, offset),
                (Aid::Push(velocity), Range::Within(range)) => {
                    self.mark(grid.overlapping(range), bounces(tuning.launch_height(-velocity.y)));
                    // A throw leads as far as he goes before he can steer, and a little more, or to the wall before that.
                    let thrown = velocity.x.saturating_mul(3 * tuning.throw_ticks as i32 / 2);
                    let went = start.level().terrain().sweep(range, Axis::X, thrown, Passing::Nothing);
                    self.link(range, ivec2(went, 0));
                }
                _ => {}
            }
        }
        for ((height, _), bodies) in walkers {
            for area in walked(start.level(), &bodies, Vec::new(), budget)? {
                self.mark(grid.overlapping(area), bounces(height));
            }
        }
        Ok(())
    }

    fn link(&mut self, range: Area, offset: IVec2) {
        let (grid, cells) = (&self.prover.grid, (offset + TILE / 2).div_euclid(IVec2::splat(TILE)));
        for from in grid.overlapping(range).take(MOST_SPOTS) {
            let (from, to) = (self.waypoint_of_spot(from), self.waypoint_at(grid.spot(from) + cells));
            if from != 0 && to != 0 && from != to {
                self.links.entry(to).or_default().push(from);
            }
        }
    }
}
