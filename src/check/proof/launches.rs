//! Lays on the grid all that entities declare they can do for the guy.

use glam::{IVec2, ivec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flight::{MovementLimits, TakeOff};
use super::grid::{AIDED, STEEP, SpotGrid};
use super::meetings::{self, Movers};
use super::roaming::Roamers;
use super::speed::SpeedLimit;
use crate::check::budget::Budget;
use crate::check::declared::{is_solid, moving_axes, moving_solids, pushable_solids, solids_with_ranges};
use crate::check::options::Limit;
use crate::rules::{Aid, Area, GameState, Id, Range, TILE};

/// With help in more spots than this, nothing is proved.
const MOST_SPOTS: usize = 4_000_000;

/// The best beginning that a flight can have from some spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The highest y of his feet.
    pub feet: i32,
    pub start: TakeOff,
}

/// A player who touches `entrance` may next be anywhere that they touch `exit`.
#[derive(Clone, Copy)]
pub struct Warp {
    pub entrance: Area,
    pub exit: Area,
}

#[derive(Default)]
pub struct Launches {
    launches: FxHashMap<usize, Launch>,
    pub warps: Vec<Warp>,
    /// Where each solid entity can be.
    pub solids: Vec<Area>,
    /// The kind of an entity that helps in too many places.
    pub unbounded: Option<&'static str>,
}

impl Launches {
    /// The solids that are `waiting` stay where they are.
    pub fn new(
        start: &GameState,
        grid: &SpotGrid,
        envelope: &MovementLimits,
        roamers: &Roamers,
        waiting: &FxHashSet<Id>,
        pushes: bool,
        budget: Budget,
    ) -> Result<Self, Limit> {
        let (level, tuning) = (start.level(), &envelope.tuning);
        let speed_limit = SpeedLimit::new(level, envelope, roamers);
        let mut layer =
            Layer { launches: FxHashMap::default(), movers: FxHashMap::default(), grid, envelope, leeway: IVec2::ZERO };
        let is_thrower = |aid: Aid| matches!(aid, Aid::Lift(_) | Aid::Push(_) | Aid::Refill);
        if level.parts().iter().any(|part| is_thrower(part.declared.aid)) {
            let step_up = tuning.bounce_snap_distance(tuning.max_fall).max(envelope.max_rise_speed);
            layer.leeway = ivec2(envelope.max_velocity.x, step_up + envelope.max_velocity.y);
        }

        let mut unbounded = None;
        let is_lively = moving_solids(level).any(|(part, _)| !waiting.contains(&part.entity.id))
            || level.materials().iter().any(|it| it.conveyor_speed != 0);
        let lowest = pushable_solids(level).min_by_key(|part| part.entity.size.y);
        let crates = lowest
            .into_iter()
            .flat_map(|part| roamers.crates(pushes).iter().map(move |&range| (part, range, is_lively)));
        let solids = solids_with_ranges(level).map(|(part, range)| match waiting.contains(&part.entity.id) {
            true => (part, part.entity.body(), false),
            false => (part, range, moving_axes(part, range).any()),
        });
        let mut ranges = Vec::new();
        for (part, range, moves) in solids.chain(crates) {
            budget.poll()?;
            ranges.push(range);
            let mover = if part.declared.range == Range::Pushed { meetings::CRATE } else { meetings::NONE };
            layer.solid(range, part.entity.size.y, moves, mover);
            unbounded = unbounded.or((layer.launches.len() >= MOST_SPOTS).then_some(part.kind));
        }
        let mut warps = Vec::new();
        for part in level.parts() {
            let (aid, Range::Within(range)) = (part.declared.aid, part.declared.range) else { continue };
            let knocks = envelope.knocks_are_launches && !part.declared.is_harmless;
            if !(knocks || is_thrower(aid) || matches!(aid, Aid::Warp(_))) {
                continue;
            }
            budget.poll()?;
            // The player touches a solid without overlapping it.
            let overshoot = speed_limit.overshoot(range).max(IVec2::splat(is_solid(part).into()));
            match aid {
                Aid::Lift(height) => layer.bounce(range, overshoot, tuning.launch_speed(height)),
                Aid::Warp(offset) => {
                    let exit = speed_limit.raised(range.grown(overshoot).moved(offset));
                    warps.push(Warp { entrance: range, exit });
                }
                _ => {}
            }
            if knocks || matches!(aid, Aid::Push(_) | Aid::Refill) {
                let carried = if let Aid::Push(velocity) = aid { velocity.abs() } else { IVec2::ZERO };
                layer.anew(grid.touching(range.grown(overshoot + carried)));
            }
        }
        for (height, beat) in &roamers.walkers {
            let speed = tuning.launch_speed(*height);
            for (count, &area) in beat.iter().enumerate() {
                budget.poll_occasionally(count)?;
                layer.bounce(area, speed_limit.overshoot(area), speed);
                layer.anew(grid.touching(area).take_while(|_| envelope.knocks_are_launches));
            }
        }
        layer.widen_meetings();
        Ok(Self { launches: layer.launches, warps, solids: ranges, unbounded })
    }

    pub fn at(&self, spot: usize) -> Option<Launch> {
        self.launches.get(&spot).copied()
    }
}

struct Layer<'a> {
    launches: FxHashMap<usize, Launch>,
    /// For each spot, the sorts of entity there whose meetings matter.
    movers: FxHashMap<usize, Movers>,
    grid: &'a SpotGrid<'a>,
    envelope: &'a MovementLimits,
    /// A solid that moves may sweep him through something that throws him, from as far as this outside its range.
    leeway: IVec2,
}

impl Layer<'_> {
    fn solid(&mut self, range: Area, height: i32, moves: bool, mover: Movers) {
        let (grid, envelope) = (self.grid, self.envelope);
        let beside =
            |margin: i32| grid.with_feet(range.grown(IVec2::X * margin), range.min.y, range.max.y + grid.body.y);
        let within = envelope.reach.wall_jump.map(|(within, _)| (within - TILE).max(0) + 1);
        // One that moves can push him at any point of any flight, so the flight begins again at its best.
        let (spots, speed, above) = match within {
            _ if moves => (beside(within.unwrap_or(1) + self.leeway.x), envelope.max_rise_speed, self.leeway.y),
            Some(within) => (beside(within), envelope.tuning.jump_speed, 0),
            None => (grid.with_feet(range, range.min.y, range.max.y - height), envelope.tuning.jump_speed, 0),
        };
        // He can stand in the valley between it and a steep slope.
        let valleys = beside(grid.body.x + TILE).take_while(|_| grid.terrain.has_steep_shapes());
        for spot in spots.take(MOST_SPOTS).chain(valleys.take(MOST_SPOTS).filter(|&it| grid.facts(it) & STEEP != 0)) {
            let feet = range.min.y.max(grid.spot(spot).y * TILE) - above;
            self.add(
                spot,
                Launch { feet, start: TakeOff { upward_speed: speed, may_drift: true, may_be_mid_move: moves } },
            );
            self.note_mover(spot, mover);
        }
    }

    fn bounce(&mut self, area: Area, overshoot: IVec2, speed: i32) {
        let launch = Launch {
            feet: area.min.y,
            start: TakeOff { upward_speed: speed, may_drift: true, may_be_mid_move: false },
        };
        for spot in self.grid.touching(area.grown(overshoot)) {
            self.add(spot, launch);
            self.note_mover(spot, meetings::BOUNCE);
        }
    }

    fn note_mover(&mut self, spot: usize, mover: Movers) {
        if mover != meetings::NONE {
            *self.movers.entry(spot).or_default() |= mover;
        }
    }

    /// Gives the best flight to each spot that holds a meeting which no rule covers.
    fn widen_meetings(&mut self) {
        for (spot, movers) in std::mem::take(&mut self.movers) {
            if meetings::is_uncovered(self.grid.facts(spot), movers) {
                self.anew(std::iter::once(spot));
            }
        }
    }

    /// In each of `spots` his flight may begin again, at its best.
    fn anew(&mut self, spots: impl Iterator<Item = usize>) {
        let start = self.envelope.best_start();
        spots.for_each(|spot| self.add(spot, Launch { feet: self.grid.spot(spot).y * TILE, start }));
    }

    fn add(&mut self, spot: usize, launch: Launch) {
        self.grid.mark(spot, AIDED);
        let best = self.launches.entry(spot).or_insert(launch);
        (best.feet, best.start.upward_speed) =
            (best.feet.min(launch.feet), best.start.upward_speed.max(launch.start.upward_speed));
        best.start.may_be_mid_move |= launch.start.may_be_mid_move;
    }
}
