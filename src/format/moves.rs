//! The player's moves in pixels and seconds, for use in another engine.

use glam::ivec2;
use serde::Serialize;

use crate::check::jobs::run_to_end;
use crate::check::{Options, check_as_job};
use crate::rules::{
    Area, GameState, Grip, Level, LevelSpec, Problem, TICKS_PER_SECOND, TILE, Terrain, Thing, Tile, Tuning, Value,
    tiles,
};

/// The limit for the search at one size of gap or ledge.
const STATES_PER_SIZE: u64 = 80_000;
/// The shortest run-up, in tiles.
const MIN_RUNWAY: i32 = 10;

/// The largest gap and ledge that the search clears with a level's moves, in whole tiles. Wall jumps aren't used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MoveRange {
    /// The width of a gap between two floors at one height.
    pub widest_gap: i32,
    /// The height of a wall.
    pub highest_ledge: i32,
}

impl MoveRange {
    /// No gap or ledge is tried that is larger than this.
    pub const MAX_TILES: i32 = 128;

    /// Searches for the largest gap and ledge that the player of `level` clears from a run-up.
    pub fn of(level: &Level) -> Self {
        run_to_end(Self::search(level))
    }

    /// Does what [`of`](Self::of) does, a slice at a time.
    pub(crate) async fn search(level: &Level) -> Self {
        Self {
            widest_gap: largest_cleared(|gap| test_course(level, gap, 0)).await,
            highest_ledge: largest_cleared(|ledge| test_course(level, 0, ledge)).await,
        }
    }
}

/// Returns the largest size at which a win of `course` is found, by doubling the size and then bisecting.
async fn largest_cleared(course: impl Fn(i32) -> Result<GameState, Problem>) -> i32 {
    let mut cleared = 0;
    let mut too_large = MoveRange::MAX_TILES + 1;
    while cleared + 1 < too_large {
        let size = if too_large > MoveRange::MAX_TILES { (2 * cleared).max(1) } else { cleared.midpoint(too_large) };
        let Ok(start) = course(size) else { break };
        let report = check_as_job(&start, &Options::states(STATES_PER_SIZE)).await;
        if report.is_ok_and(|report| report.tape().is_some()) {
            cleared = size;
        } else {
            too_large = size;
        }
    }
    cleared
}

/// Builds a level with the moves of `level`: a runway, a `gap`, and a goal on a `ledge` beyond it.
fn test_course(level: &Level, gap: i32, ledge: i32) -> Result<GameState, Problem> {
    let tuning = &level.spec().tuning;
    let in_ticks = Tuning::new(tuning, TICKS_PER_SECOND)?;
    let [body_width, body_height] = tuning.body.map(|side| side.ceil() as i32);
    let ticks_to_full_speed = in_ticks.run_speed * Grip::SUBUNITS / in_ticks.ground_grip.start.max(1);
    let runway = MIN_RUNWAY.max(ticks_to_full_speed * in_ticks.run_speed / TILE) + body_width;
    let sky =
        (tuning.jump_height.ceil() as i32 * (1 + in_ticks.air_jumps as i32)).min(2 * MoveRange::MAX_TILES) + MIN_RUNWAY;
    let size = ivec2(runway + gap + body_width + 3, sky + body_height + ledge + 1);
    let floor = size.y - 1;

    let mut spec = LevelSpec::new("", Terrain::new(size.x as usize, size.y as usize)?);
    let near_side = Area { min: ivec2(0, floor) * TILE, max: ivec2(runway, size.y) * TILE };
    let far_side = Area { min: ivec2(runway + gap, floor - ledge) * TILE, max: size * TILE };
    for cell in near_side.cells().chain(far_side.cells()) {
        spec.terrain.set(cell, Tile::Solid);
    }
    spec.start = Some(ivec2(body_width / 2, floor - 1));
    spec.add(Thing::at("goal", ivec2(size.x - 1, floor - ledge - 1)))?;
    spec.tuning = tuning.clone();
    // With wall jumps, no wall is too high.
    spec.tuning.set("wall_jump", Value::Flag(false));
    Ok(GameState::new(Level::build(spec, level.kinds())?))
}

/// The numbers that boxhop moves the player by. Lengths are in pixels and times in seconds. The manual's page "Other engines"
/// says how each is used.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the manual describes the fields, which are those of `boxhop moves --json`")]
pub struct MoveSheet {
    pub tile: f64,
    pub fps: u32,
    pub width: f64,
    pub height: f64,
    pub run_speed: f64,
    pub acceleration: f64,
    pub braking: f64,
    pub air_acceleration: f64,
    pub air_braking: f64,
    pub jump_speed: f64,
    pub gravity: f64,
    pub fall_gravity: f64,
    pub cut_gravity: f64,
    pub hang_speed: f64,
    pub hang_gravity: f64,
    pub hang_fall_gravity: f64,
    pub max_fall: f64,
    pub coyote: f64,
    pub jump_buffer: f64,
    pub air_jumps: u32,
    pub wall_jump: bool,
    pub dash: bool,
    /// It is `None` until it has been searched for.
    #[serde(flatten)]
    pub range: Option<MoveRange>,
}

impl MoveSheet {
    /// Converts the moves that the player has in the state `start`, for an engine in which a tile is `tile` pixels wide.
    pub fn new(start: &GameState, tile: f64, range: Option<MoveRange>) -> Self {
        let tuning = start.tuning();
        let fps = f64::from(tuning.ticks_per_second);
        let length = |units: i32| tiles(units) * tile;
        let speed = |units_per_tick: i32| length(units_per_tick) * fps;
        let acceleration = |gain_per_tick: i32| speed(gain_per_tick) * fps;
        let grip = |subunits: i32| acceleration(subunits) / f64::from(Grip::SUBUNITS);
        Self {
            tile,
            fps: tuning.ticks_per_second,
            width: length(tuning.body.x),
            height: length(tuning.body.y),
            run_speed: speed(tuning.run_speed),
            acceleration: grip(tuning.ground_grip.start),
            braking: grip(tuning.ground_grip.stop),
            air_acceleration: grip(tuning.air_grip.start),
            air_braking: grip(tuning.air_grip.stop),
            jump_speed: speed(tuning.jump_speed),
            gravity: acceleration(tuning.gravity),
            fall_gravity: acceleration(tuning.fall_gravity),
            cut_gravity: acceleration(tuning.cut_gravity),
            hang_speed: speed(tuning.hang_speed),
            hang_gravity: acceleration(tuning.apply_gravity(-1, Some(true)) + 1),
            hang_fall_gravity: acceleration(tuning.apply_gravity(0, Some(true))),
            max_fall: speed(tuning.max_fall),
            coyote: f64::from(tuning.coyote) / fps,
            jump_buffer: f64::from(tuning.jump_buffer) / fps,
            air_jumps: tuning.air_jumps,
            wall_jump: tuning.wall_jump,
            dash: tuning.dash,
            range,
        }
    }
}
