//! The dash: a burst of speed with no gravity. It goes straight ahead or, if the tuning says so, in any of eight directions.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{IVec2, ivec2, vec2};

use crate::rules::{
    Ability, Buttons, Cue, Entity, Figure, Guy, Mode, Moves, Number, Numbers, Pen, Placement, Problem, Reach, TILE,
    Unit, When, pixels, tiles,
};

const DASH: Mode = Mode::new("dash");
const DASHES_USED: Number = Number::spent("dashes");
/// Ticks for which a press that came too early is still remembered.
const BUFFERED_PRESS: Number = Number::timer("asked").minor();
/// -1 during a dash that goes upward, 1 during one that goes downward, and otherwise 0.
const VERTICAL_DIRECTION: Number = Number::new("down");
/// 1 during a dash that goes straight up or straight down.
const IS_VERTICAL: Number = Number::new("upright");
/// The index of the guy's stamp that holds the tick at which the last dash began.
const DASH_STAMP: usize = Guy::SPARE_STAMP;

/// The time from the end of one dash until the next can begin.
const COOLDOWN_SECONDS: f64 = 0.15;
/// A dash lifts the player on to a ledge whose top is at most this far above their feet.
const STEP_UP_HEIGHT: i32 = TILE / 2;

/// A speed in units a tick, as it applies to each axis.
#[derive(Clone, Copy)]
struct AxisSpeed {
    /// For a dash along one axis.
    straight: i32,
    /// For each axis of a diagonal dash.
    diagonal: i32,
}

impl AxisSpeed {
    /// Converts a speed in tiles a second, so that straight and diagonal dashes cover the same distance.
    fn new(tiles_per_second: f64, place: &Placement) -> Self {
        Self { straight: place.per_tick(tiles_per_second), diagonal: place.per_tick(tiles_per_second * FRAC_1_SQRT_2) }
    }
}

/// The dash's settings, in units and ticks.
#[derive(Clone, Copy)]
struct DashConfig {
    speed: AxisSpeed,
    /// The speed that the player is left with when a dash ends.
    exit_speed: AxisSpeed,
    /// How many ticks a dash lasts.
    duration: u32,
    /// The least number of ticks from the start of one dash to the start of the next.
    min_interval: u32,
}

/// Returns the `dash` ability.
pub fn ability() -> Ability {
    Ability::new("dash", &["dashes", "dash_directions", "dash_speed", "dash_time"], build_moves)
        .group("dashing")
        .help(
            "dash_speed",
            "The speed of a dash, in any direction. The default is `run_speed` if that is more than 30.",
        )
        .help("dash_time", "How long a dash lasts. The next can begin 0.15 seconds after it ends.")
}

/// Reads the dash's settings and builds its moves, which the player has only while the tuning or a power gives the dash.
fn build_moves(place: &Placement) -> Result<Moves, Problem> {
    let run_speed = tiles(place.tuning.run_speed) * f64::from(place.tuning.ticks_per_second);
    let dash_speed = place.measure("dash_speed", Unit::TilesPerSecond, run_speed.max(30.0), 1.0..=120.0)?;
    let duration = place.time("dash_time", 0.15, 0.01..=2.0)?.max(1);
    let config = DashConfig {
        speed: AxisSpeed::new(dash_speed, place),
        exit_speed: AxisSpeed::new(dash_speed.min(run_speed), place),
        duration,
        min_interval: duration + place.ticks(COOLDOWN_SECONDS),
    };

    let is_eight_way = place.tuning.has_eight_way_dash;
    let axes = if is_eight_way { IVec2::ONE } else { IVec2::X };
    let top_speed = axes * config.speed.straight;
    let top_exit_speed = axes * config.exit_speed.straight;
    Ok(Moves::new()
        .posts_no_mail()
        .only_if(|tuning| tuning.dash)
        .on(When::Start, move |guy| start_dash(guy, config))
        .takes_over(DASH, move |guy| drive_dash(guy, config))
        .buttons(if is_eight_way { Buttons::DASH | Buttons::UP } else { Buttons::DASH })
        // For `check`: when the dash's timers stop mattering, and how far a dash can take the player.
        .horizon(DASH, duration)
        .stamp_horizon(config.min_interval + 1)
        .reach(move |tuning| {
            Reach::nothing()
                .dashes(tuning.dashes, top_speed, duration, top_exit_speed)
                .steps_up_in_dashes(STEP_UP_HEIGHT)
        })
        .style(style_dasher)
        .draw(draw_trail_and_meter))
}

/// Starts a dash in the held direction if the dash button is pressed, the cooldown is over, and a dash is left. A press
/// that can't be used yet is remembered for as long as an early press of jump is.
fn start_dash(guy: &mut Guy, config: DashConfig) {
    let is_pressed = guy.pressed.has(Buttons::DASH);
    if !is_pressed && guy.get(BUFFERED_PRESS) == 0 {
        return;
    }
    // A stamp is a remembered tick. This one is when the last dash began.
    let is_cooled_down = guy.scene.age(guy.stamps[DASH_STAMP]) >= config.min_interval;
    let has_dash_left = (guy.get(DASHES_USED) as u32) < guy.tuning.dashes;
    if !(is_cooled_down && has_dash_left) {
        if is_pressed {
            guy.set(BUFFERED_PRESS, guy.tuning.jump_buffer as i32 + 1);
        }
        return;
    }
    let horizontal = guy.held.across();
    let vertical = if guy.tuning.has_eight_way_dash { guy.held.down() } else { 0 };
    guy.face(horizontal);
    guy.enter(DASH);
    guy.stamps[DASH_STAMP] = guy.scene.now();
    guy.set(BUFFERED_PRESS, 0);
    guy.set(VERTICAL_DIRECTION, vertical);
    guy.set(IS_VERTICAL, (vertical != 0 && horizontal == 0).into());
    guy.add(DASHES_USED, 1);
    guy.cue(Cue::Dash);
}

/// Sets the player's velocity for one tick of a dash. When the dash's time is up, it slows them to the exit speed and lets
/// them fall.
fn drive_dash(guy: &mut Guy, config: DashConfig) {
    let horizontal = if guy.get(IS_VERTICAL) == 1 { 0 } else { guy.forward() };
    let direction = ivec2(horizontal, guy.get(VERTICAL_DIRECTION));
    let is_over = guy.age() >= config.duration;
    let speed = if is_over { config.exit_speed } else { config.speed };
    let is_diagonal = direction.x != 0 && direction.y != 0;
    guy.velocity = direction * if is_diagonal { speed.diagonal } else { speed.straight };
    if direction.y < 0 {
        // The player may still jump for a few ticks after leaving the ground. End that, since the ground is far below.
        guy.lose_footing();
    }
    if is_over {
        guy.enter(Mode::FALL);
        guy.set(VERTICAL_DIRECTION, 0);
        guy.set(IS_VERTICAL, 0);
    } else {
        // While dashing, they pass over narrow holes and are lifted on to low ledges.
        guy.skims = true;
        guy.step_up = STEP_UP_HEIGHT;
    }
}

/// Recolours a player who has used a dash since they last landed, and stretches their body along a dash in progress.
fn style_dasher(guy: &Entity, numbers: Numbers, figure: &mut Figure) {
    if numbers.get(DASHES_USED) > 0 {
        figure.color = figure.palette.accent;
    }
    if guy.mode == DASH {
        figure.stretch = if numbers.get(IS_VERTICAL) == 1 { vec2(0.7, 1.35) } else { vec2(1.35, 0.75) };
    }
}

/// Draws fading copies of the player behind a dash. If they have more than one dash, it also shows how many are left.
fn draw_trail_and_meter(guy: &Entity, numbers: Numbers, pen: &mut Pen) {
    const TRAIL_PIXELS_PER_SECOND: f32 = 480.0;
    if guy.mode == DASH && guy.moved != IVec2::ZERO && !pen.palette.is_plain() {
        let body = pen.body(guy);
        let backward = -pixels(guy.moved).normalize_or_zero();
        let trail_length = pen.age(guy.since) * TRAIL_PIXELS_PER_SECOND;
        for (distance, opacity) in [(34.0, 0.12), (23.0, 0.25), (12.0, 0.45)] {
            if distance <= trail_length {
                pen.fill(body.moved(backward * distance).grown(-1.0), pen.palette.accent.faded(opacity));
            }
        }
    }
    let total = pen.state.tuning().dashes;
    if total > 1 {
        let left = total.saturating_sub(numbers.get(DASHES_USED) as u32);
        pen.meter("dashes", left, total, pen.palette.accent);
    }
}
