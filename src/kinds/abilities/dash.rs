//! A burst of speed with no gravity: straight ahead or, if the tuning says so, any of eight ways.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{IVec2, ivec2, vec2};

use crate::rules::{
    Ability, Buttons, Cue, Entity, Figure, Guy, Mode, Moves, Number, Numbers, Pen, Reach, TILE, When, pixels, tiles,
};

const DASH: Mode = Mode::new("dash");
const SPENT: Number = Number::spent("dashes").printed_in_memo(1);
/// A press that came too early is kept for as long as one of jump is.
const ASKED: Number = Number::timer("asked").slight();
/// -1 in a dash that goes up, and 1 in one that goes down.
const DOWN: Number = Number::new("down");
/// 1 in one that doesn't go across at all.
const UPRIGHT: Number = Number::new("upright");
/// From the end of one dash to the start of the next.
const REST_SECONDS: f64 = 0.15;
/// How far below the top of a ledge his feet may clip it.
const LIFT: i32 = TILE / 2;

#[derive(Clone, Copy)]
struct Dash {
    /// Along one axis, and along each of both.
    speeds: [i32; 2],
    /// The same, as it ends.
    last_speeds: [i32; 2],
    ticks: u32,
    /// From the start of one to the next.
    interval: u32,
}

pub fn ability() -> Ability {
    Ability::new("dash", &["dash_speed", "dash_time"], |place| {
        let run = tiles(place.tuning.run_speed) * f64::from(place.tuning.ticks_per_second);
        let speed = place.number("dash_speed", run.max(30.0), 1.0..=120.0)?;
        let ticks = place.time("dash_time", 0.15, 0.01..=2.0)?.max(1);
        let both_ways = |speed: f64| [speed, speed * FRAC_1_SQRT_2].map(|speed| place.per_tick(speed));
        let interval = ticks + place.ticks(REST_SECONDS);
        let dash = Dash { speeds: both_ways(speed), last_speeds: both_ways(speed.min(run)), ticks, interval };
        let upward = i32::from(place.tuning.has_eight_way_dash);
        let [during, then] = [dash.speeds[0], dash.last_speeds[0]].map(|speed| ivec2(speed, speed * upward));
        Ok(Moves::new()
            .posts_no_mail()
            .only_if(|tuning| tuning.dash)
            .on(When::Start, move |guy| start(guy, dash))
            .takes_over(DASH, move |guy| drive(guy, dash))
            .buttons(if place.tuning.has_eight_way_dash { Buttons::DASH | Buttons::UP } else { Buttons::DASH })
            .horizon(DASH, ticks)
            .stamp_horizon(interval + 1)
            .reach(move |tuning| Reach::nothing().dashes(tuning.dashes, during, ticks, then).steps_up_in_dashes(LIFT))
            .style(style)
            .draw(draw))
    })
}

fn start(guy: &mut Guy, dash: Dash) {
    let is_pressed = guy.pressed.has(Buttons::DASH);
    let is_rested = || guy.scene.age(guy.stamps[Guy::LAST_DASH]) >= dash.interval;
    if (is_pressed || guy.get(ASKED) > 0) && is_rested() && (guy.get(SPENT) as u32) < guy.tuning.dashes {
        let (across, down) = (guy.held.across(), if guy.tuning.has_eight_way_dash { guy.held.down() } else { 0 });
        guy.face(across);
        guy.enter(DASH);
        guy.stamps[Guy::LAST_DASH] = guy.scene.now();
        guy.set(ASKED, 0);
        guy.set(DOWN, down);
        guy.set(UPRIGHT, (down != 0 && across == 0).into());
        guy.add(SPENT, 1);
        guy.cue(Cue::Dash);
    } else if is_pressed {
        guy.set(ASKED, guy.tuning.jump_buffer as i32 + 1);
    }
}

fn drive(guy: &mut Guy, dash: Dash) {
    let way = ivec2(if guy.get(UPRIGHT) == 1 { 0 } else { guy.forward() }, guy.get(DOWN));
    let is_over = guy.age() >= dash.ticks;
    let speeds = if is_over { dash.last_speeds } else { dash.speeds };
    guy.velocity = way * speeds[usize::from(way.x != 0 && way.y != 0)];
    if way.y < 0 {
        // Or he could jump from the ground that he has left far below.
        guy.lose_footing();
    }
    if is_over {
        guy.enter(Mode::FALL);
        guy.set(DOWN, 0);
        guy.set(UPRIGHT, 0);
    } else {
        (guy.skims, guy.step_up) = (true, LIFT);
    }
}

fn style(guy: &Entity, own: Numbers, figure: &mut Figure) {
    if own.get(SPENT) > 0 {
        figure.color = figure.palette.accent;
    }
    if guy.mode == DASH {
        figure.stretch = if own.get(UPRIGHT) == 1 { vec2(0.7, 1.35) } else { vec2(1.35, 0.75) };
    }
}

/// A trail of his own shape and, if he has several, how many are left.
fn draw(guy: &Entity, own: Numbers, pen: &mut Pen) {
    if guy.mode == DASH && guy.moved != IVec2::ZERO && !pen.palette.is_plain() {
        let (body, back) = (pen.body(guy), -pixels(guy.moved).normalize_or_zero());
        for (behind, opacity) in [(34.0, 0.12), (23.0, 0.25), (12.0_f32, 0.45)] {
            if behind <= pen.age(guy.since) * 480.0 {
                pen.fill(body.moved(back * behind).grown(-1.0), pen.palette.accent.faded(opacity));
            }
        }
    }
    let all = pen.state.tuning().dashes;
    if all > 1 {
        pen.meter("dashes", all.saturating_sub(own.get(SPENT) as u32), all, pen.palette.accent);
    }
}
