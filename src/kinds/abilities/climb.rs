//! Ladders: Up or Down takes hold of one, and he hangs there until he jumps or climbs off.

use glam::{IVec2, ivec2};

use crate::rules::{Ability, Area, Axis, Guy, Mode, Moves, Passing, Reach, TILE, Tile, When, approach};

pub const CLIMB: Mode = Mode::new("climb");
/// So that a jump from a ladder gets clear of it, with Up still held.
const NO_GRAB_SECONDS: f64 = 0.15;

pub fn ability() -> Ability {
    Ability::new("climb", &["climb_speed"], |place| {
        let (speed, no_grab) = (place.speed_within("climb_speed", 7.5, 0.5..=60.0)?, place.ticks(NO_GRAB_SECONDS));
        if !place.terrain.rows().any(|row| row.contains(&Tile::Ladder)) {
            return Ok(Moves::new().posts_no_mail().only_if(|_| false));
        }
        Ok(Moves::new()
            .posts_no_mail()
            .on(When::Start, move |guy| grab(guy, no_grab))
            .takes_over(CLIMB, move |guy| climb(guy, speed))
            .on(When::Moved, let_go)
            .horizon(CLIMB, 0)
            .reach(move |_| Reach::nothing().climbs_ladders(speed).spares_jumps())
            .style(|guy, _, figure| {
                if guy.mode == CLIMB {
                    figure.gaze = None;
                    figure.stretch = if guy.moved == IVec2::ZERO { figure.stretch } else { figure.bobbing() };
                }
            }))
    })
}

fn grab(guy: &mut Guy, no_grab: u32) {
    if guy.mode == CLIMB {
        return guy.find_footing();
    }
    let just_jumped = guy.mode == Mode::JUMP && guy.age() < no_grab;
    if guy.held.down() != 0 && !just_jumped && !guy.is_taken_over() && can_climb(guy) {
        guy.enter(CLIMB);
    }
}

fn can_climb(guy: &Guy) -> bool {
    let ladder_at = |body| guy.scene.terrain().ladder_at(body, guy.forward()).is_some();
    let supported = guy.scene.is_supported(guy.body());
    let goes_on_below = || ladder_at(Area::new(guy.position + Axis::Y.by(guy.size.y), ivec2(guy.size.x, 1)));
    match guy.held.down() {
        1 if supported => goes_on_below(),
        0 if supported => false,
        _ => ladder_at(guy.body()),
    }
}

fn climb(guy: &mut Guy, speed: i32) {
    let to_the_middle = ladders_middle(guy).map_or(0, |middle| approach(0, middle - guy.body().centre().x, speed));
    let across = match (guy.across, guy.held.down()) {
        (0, 0) => 0,
        (0, _) => to_the_middle,
        (across, _) => across * speed / 2,
    };
    guy.velocity = ivec2(across, guy.held.down() * speed);
    guy.passing = Passing::LadderTops;
    guy.face(guy.across);
}

/// The x that fits him best in a shaft: the middle of one ladder or, if he is wider, of all that he covers.
fn ladders_middle(guy: &Guy) -> Option<i32> {
    let (terrain, reach) = (guy.scene.terrain(), guy.body().grown(IVec2::Y));
    if guy.size.x <= TILE {
        return terrain.ladder_at(reach, guy.forward());
    }
    let ladders = reach.cells().filter(|&cell| terrain.get(cell) == Tile::Ladder).map(Area::of_cell);
    ladders.reduce(Area::union).map(|all| all.centre().x)
}

fn let_go(guy: &mut Guy) {
    if guy.mode == CLIMB && !can_climb(guy) {
        // Climbing past the top puts him on it.
        guy.position.y += guy.scene.sweep(guy.body(), Axis::Y, (-guy.velocity.y).max(0), Passing::Nothing);
        guy.velocity.y = 0;
        guy.enter(Mode::FALL);
    }
}
